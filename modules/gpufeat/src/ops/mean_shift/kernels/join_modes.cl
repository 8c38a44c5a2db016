// The first regions: pixels that are connected through neighbours with close modes.

#include "ops/mean_shift/kernels/region_forest.cl"

/// Modes are continuous. Positions wrap at 16 bits, which leaves room for the difference of two neighbours'.
DEVICE bool haveCloseModes(GLOBAL const uchar* colours, GLOBAL const uint* positions, RegionParams params,
                           uint a, uint b) {
    const int dx = (short)(positions[a] - positions[b]);
    const int dy = (short)((positions[a] >> 16) - (positions[b] >> 16));
    const int distance =
        squaredColourDistance(colourAt(colours + (Offset)a * params.channels, params.channels),
                              colourAt(colours + (Offset)b * params.channels, params.channels));
    return (uint)(dx * dx) + dy * dy < (uint)params.positionLimit && distance < params.colourLimit;
}

/// Makes a region of each run of close modes within RUN_LIMIT pixels of a row.
KERNEL(startRegions, REGION_THREADS)(GLOBAL const uchar* image, GLOBAL const uchar* colours,
                                     GLOBAL const uint* positions, GLOBAL uint* owners, GLOBAL uint* parents,
                                     GLOBAL Region* regions, RegionParams params) {
    SHARED uint own[REGION_THREADS];
    SHARED int continues[REGION_THREADS + 1];
    const uint pixel = pixelOfThread();
    const bool isInside = pixel < params.pixels;
    const int x = pixel % params.width;
    const int y = pixel / params.width;
    if (isInside)
        own[threadIndex()] =
            colourAt(image + placeOfPixel(params.source, x, y, params.channels), params.channels);
    continues[threadIndex()] = isInside && x > 0 && pixel % RUN_LIMIT > 0 &&
                               haveCloseModes(colours, positions, params, pixel, pixel - 1);
    if (threadIndex() == 0)
        continues[REGION_THREADS] = 0;
    syncGroup();
    if (!isInside)
        return;

    int before = 0;
    while (continues[threadIndex() - before])
        ++before;
    owners[pixel] = pixel - before;
    if (before > 0)
        return;
    Region run = {0, {0, 0, 0}, 0, 0, 0, 0};
    do {
        UNROLL
        for (int channel = 0; channel < 3; ++channel)
            run.sums[channel] += own[threadIndex() + run.size] >> 8 * channel & 255;
    } while (continues[threadIndex() + ++run.size]);
    regions[pixel] = run;
    parents[pixel] = pixel;
}

/// Joins each pixel's run with those to its left and above it, leaving out what another pixel implies.
KERNEL(joinRuns, REGION_THREADS)(GLOBAL const uchar* colours, GLOBAL const uint* positions,
                                 GLOBAL const uint* owners, GLOBAL uint* parents, RegionParams params) {
    const uint pixel = pixelOfThread();
    if (pixel >= params.pixels)
        return;
    const int x = pixel % params.width;
    const uint run = owners[pixel];
    if (x > 0 && pixel % RUN_LIMIT == 0 && haveCloseModes(colours, positions, params, pixel, pixel - 1))
        joinRegions(parents, run, owners[pixel - 1]);
    if (pixel < (uint)params.width)
        return;
    const uint above = pixel - params.width;
    const bool isLeftJoined =
        run != pixel && haveCloseModes(colours, positions, params, pixel - 1, above - 1);
    uint joined = isLeftJoined ? owners[above - 1] : run;
    for (int dx = x > 0 ? -1 : 0; dx <= (x + 1 < params.width); ++dx)
        if (owners[above + dx] != joined && haveCloseModes(colours, positions, params, pixel, above + dx)) {
            joined = owners[above + dx];
            joinRegions(parents, run, joined);
        }
}
