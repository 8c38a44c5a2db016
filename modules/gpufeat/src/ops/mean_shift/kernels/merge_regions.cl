// A round of merging: each small region finds the neighbour of the nearest mean colour, the earliest of
// equals, and joins it. `owners` has each pixel's region.

#include "ops/mean_shift/kernels/region_forest.cl"

#define NO_NEIGHBOUR 0xFFFFFFFFU

/// Runs twice, as a distance and a region do not fit one atomic word: for the least distance, then for who
/// has it.
KERNEL(compareNeighbours, REGION_THREADS)(GLOBAL const uint* owners, GLOBAL Region* regions,
                                          RegionParams params, int knowsDistance) {
    const uint pixel = pixelOfThread();
    if (pixel >= params.pixels)
        return;
    const uint owner = owners[pixel];
    GLOBAL Region* region = regions + owner;
    if (region->size >= params.minSize)
        return;
    const int x = pixel % params.width;
    const int y = pixel / params.width;
    uint leastDistance = NO_NEIGHBOUR;
    uint nearest = NO_NEIGHBOUR;
    UNROLL
    for (int i = 0; i < 9; ++i) {
        const uint other = owners[clamp(y + i / 3 - 1, 0, params.height - 1) * params.width +
                                  clamp(x + i % 3 - 1, 0, params.width - 1)];
        if (other == owner)
            continue;
        const uint distance = squaredColourDistance(region->mean, regions[other].mean);
        if (distance < leastDistance || (distance == leastDistance && other < nearest)) {
            leastDistance = distance;
            nearest = other;
        }
    }
    if (nearest == NO_NEIGHBOUR)
        return;
    if (!knowsDistance)
        atomic_min(&region->nearestDistance, leastDistance);
    else if (leastDistance == region->nearestDistance)
        atomic_min(&region->nearest, nearest);
}

KERNEL(joinNearest, REGION_THREADS)(GLOBAL const uint* owners, GLOBAL uint* parents,
                                    GLOBAL const Region* regions, RegionParams params) {
    const uint pixel = pixelOfThread();
    if (pixel < params.pixels && owners[pixel] == pixel && regions[pixel].nearest != NO_NEIGHBOUR)
        joinRegions(parents, pixel, regions[pixel].nearest);
}

/// Adds each region that has been joined to an earlier one into their root, and makes that its parent.
KERNEL(gatherRegions, REGION_THREADS)(GLOBAL const uint* owners, GLOBAL uint* parents, GLOBAL Region* regions,
                                      RegionParams params) {
    const uint pixel = pixelOfThread();
    if (pixel >= params.pixels || owners[pixel] != pixel)
        return;
    const uint root = rootOf(parents, pixel);
    if (root == pixel)
        return;
    atomic_min(parents + pixel, root);
    const Region part = regions[pixel];
    atomic_add(&regions[root].size, part.size);
    uint carries = part.carries;
    UNROLL
    for (int channel = 0; channel < 3; ++channel)
        if (atomic_add(regions[root].sums + channel, part.sums[channel]) > ~part.sums[channel])
            carries += 1U << 8 * channel;
    if (carries > 0)
        atomic_add(&regions[root].carries, carries);
}

/// Gives each pixel its new region, and each region its mean.
KERNEL(settleRegions, REGION_THREADS)(GLOBAL uint* owners, GLOBAL const uint* parents, GLOBAL Region* regions,
                                      RegionParams params) {
    const uint pixel = pixelOfThread();
    if (pixel >= params.pixels)
        return;
    const uint root = parents[owners[pixel]];
    owners[pixel] = root;
    if (root != pixel)
        return;
    GLOBAL Region* region = regions + pixel;
    uint mean = 0;
    UNROLL
    for (int channel = 0; channel < 3; ++channel) {
        const Offset sum = (Offset)(region->carries >> 8 * channel & 255) << 32 | region->sums[channel];
        mean |= (uint)(sum / region->size) << 8 * channel;
    }
    region->mean = mean;
    region->nearestDistance = NO_NEIGHBOUR;
    region->nearest = NO_NEIGHBOUR;
}
