// A team for each selected corner finds its place in the output and its angle, and writes its keypoint
// and the patch to describe.

#include "kernels/angles.cl"
#include "kernels/level_pixels.cl"
#include "kernels/patches.h"

BEGIN_SHARED_TYPES

/// One lane's share of how far sorting its band by position moves an entry of the selection.
DEVICE int movesWithinBand(GLOBAL const RankedCorner* shortlist, GLOBAL const uint* selection, int count,
                           int entry, uint position, int bandShift) {
    // Half of the lanes look at later entries and half at earlier ones.
    const int direction = threadIndex() % 2 ? 1 : -1;
    int moves = 0;
    for (int i = entry + direction * (threadIndex() % 32 / 2 + 1); i >= 0 && i < count; i += 16 * direction) {
        const uint other = shortlist[selection[i]].position;
        if ((other ^ position) >> bandShift)
            break;
        if ((other < position) == (direction > 0))
            moves += direction;
    }
    return moves;
}

typedef struct {
    int x;
    int y;
} Moments;

/// One lane's share of the first moments of a disc. `halfHeights` holds those of its columns, centre first.
DEVICE Moments discMoments(GLOBAL const uchar* pyramid, Level level, int x, int y, int radius,
                           GLOBAL const int* halfHeights) {
    const bool isStored = storesSquare(level, x, y, radius);
    Moments moments = {0, 0};
    for (int u = threadIndex() % 32 - radius; u <= radius; u += 32) {
        const int halfHeight = halfHeights[abs(u)];
        GLOBAL const uchar* column = pyramid + columnOf(level, x + u);
        int sum = 0;
        // In blocks, so that a block's loads overlap.
        for (int top = -radius; top <= radius; top += 16) {
            UNROLL
            for (int i = 0; i < 16; ++i) {
                const int v = top + i;
                const int row = y + min(v, radius);
                const int pixel = column[isStored ? level.origin + row * level.pitch : rowOf(level, row)];
                const int value = v >= -halfHeight && v <= halfHeight ? pixel : 0;
                sum += value;
                moments.y += v * value;
            }
        }
        moments.x += u * sum;
    }
    return moments;
}

KERNEL(orientCorners, ORIENT_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const CornerLevel* levels,
                                      GLOBAL const int* halfHeights, GLOBAL const CornerTally* allTallies,
                                      GLOBAL const RankedCorner* shortlists, GLOBAL const uint* selections,
                                      GLOBAL uchar* features, GLOBAL Patch* patches, GLOBAL int* patchCounts,
                                      OrientParams p) {
    SHARED int scratch[ORIENT_THREADS];
    const int lane = threadIndex() % 32;
    const int capacity = p.features.capacity;
    const CornerLevel level = levels[groupY()];
    GLOBAL const CornerTally* tallies = allTallies + groupZ() * p.corners.levelCount;
    GLOBAL uchar* results = features + p.features.firstImage + groupZ() * p.features.imageStride;

    const int count = tallies[groupY()].selected;
    int onEarlierLevels = 0;
    for (int earlier = lane; earlier < groupY(); earlier += 32)
        onEarlierLevels += tallies[earlier].selected;
    onEarlierLevels = teamSum(onEarlierLevels, scratch);
    if (groupY() == p.corners.levelCount - 1 && groupX() == 0 && threadIndex() == 0) {
        const int total = onEarlierLevels + count;
        const FeatureSummary summary = {total, total > capacity ? STATUS_OVERFLOW : STATUS_COMPLETE};
        *(GLOBAL FeatureSummary*)results = summary;
        patchCounts[groupZ()] = min(total, capacity);
    }

    const Offset firstSlot = groupZ() * p.corners.slotStride + level.firstSlot;
    GLOBAL const RankedCorner* shortlist = shortlists + firstSlot;
    GLOBAL const uint* selection = selections + firstSlot;
    for (int first = groupX() * ORIENT_TEAMS; first < count; first += groupsInX() * ORIENT_TEAMS) {
        // Spare teams repeat the last entry, because every thread takes part in the sums.
        const int entry = min(first + threadIndex() / 32, count - 1);
        const RankedCorner corner = shortlist[selection[entry]];
        const int x = corner.position & ((1U << level.columnBits) - 1);
        const int y = corner.position >> level.columnBits;
        const int moves =
            movesWithinBand(shortlist, selection, count, entry, corner.position, level.bandShift);
        const Moments moments = discMoments(pyramids + groupZ() * p.corners.pyramidStride, level.pixels, x, y,
                                            p.discRadius, halfHeights);
        const int place = onEarlierLevels + entry + teamSum(moves, scratch);
        const float momentX = convert_float_rte(teamSum(moments.x, scratch));
        const float momentY = convert_float_rte(teamSum(moments.y, scratch));
        if (lane == 0 && first + threadIndex() / 32 < count && place < capacity) {
            const KeypointRow keypoint = {(float)x * level.scale, (float)y * level.scale,
                                          level.keypointSize,     fastAtan2Degrees(momentY, momentX),
                                          corner.response,        (float)groupY()};
            ((GLOBAL KeypointRow*)(results + p.features.keypoints))[place] = keypoint;
            const Rotation rotation = rotationOf(keypoint.angle * RADIANS_PER_DEGREE, p.doubleSines);
            const Patch patch = {groupY(), convert_int_rte(keypoint.x * level.inverseScale),
                                 convert_int_rte(keypoint.y * level.inverseScale), rotation.cosine,
                                 rotation.sine};
            patches[(Offset)groupZ() * capacity + place] = patch;
        }
    }
}

END_SHARED_TYPES
