// Keeps each level's best corners by FAST score, with all ties, and gives them their final response.

#include "kernels/corners.h"
#include "kernels/group.cl"
#include "kernels/level_pixels.cl"

BEGIN_SHARED_TYPES

/// Harris's response over 7 x 7 Sobel gradients, in stock ORB's order of operations.
DEVICE float harrisResponse(GLOBAL const uchar* pyramid, Level level, int x, int y) {
    int columns[9];
    int rows[9];
    UNROLL
    for (int i = 0; i < 9; ++i) {
        // Corners are 3 pixels inside a level, so only the outermost ring can be outside it.
        const bool isOuter = i == 0 || i == 8;
        columns[i] = isOuter ? columnOf(level, x - 4 + i) : x - 4 + i;
        rows[i] = isOuter ? rowOf(level, y - 4 + i) : level.origin + (y - 4 + i) * level.pitch;
    }
    int xx = 0;
    int yy = 0;
    int xy = 0;
    int differences[3][7];
    int smoothed[3][7];
    UNROLL
    for (int row = 0; row < 9; ++row) {
        int pixels[9];
        UNROLL
        for (int i = 0; i < 9; ++i)
            pixels[i] = pyramid[rows[row] + columns[i]];
        UNROLL
        for (int i = 0; i < 7; ++i) {
            differences[row % 3][i] = pixels[i + 2] - pixels[i];
            smoothed[row % 3][i] = pixels[i] + 2 * pixels[i + 1] + pixels[i + 2];
            if (row < 2)
                continue;
            const int dx =
                differences[(row + 1) % 3][i] + 2 * differences[(row + 2) % 3][i] + differences[row % 3][i];
            const int dy = smoothed[row % 3][i] - smoothed[(row + 1) % 3][i];
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }
    const float a = convert_float_rte(xx);
    const float b = convert_float_rte(yy);
    const float c = convert_float_rte(xy);
    const float gradientScale = 0x1.25b802p-13f; // 1 / (4 * 7 * 255)
    return (a * b - c * c - 0.04f * (a + b) * (a + b)) *
           (gradientScale * gradientScale * gradientScale * gradientScale);
}

KERNEL(shortlistCorners, CORNER_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const CornerLevel* levels,
                                         GLOBAL CornerTally* tallies, GLOBAL const uint* positions,
                                         GLOBAL const uchar* scores, GLOBAL RankedCorner* shortlists,
                                         CornerParams p) {
    SHARED int scratch[CORNER_THREADS];
    SHARED Cut sharedCut;
    SHARED RankedCorner kept[SHORTLIST_CHUNK];
    SHARED uint keptCount;
    SHARED uint firstKept;

    const CornerLevel level = levels[groupY()];
    GLOBAL CornerTally* tally = tallies + groupZ() * p.levelCount + groupY();
    const int found = tally->found;
    const int binCount = tally->cornersByScore[SELECTION_BINS - 1 - threadIndex()];
    if (groupX() * SHORTLIST_CHUNK >= found)
        return;
    const int lowestScore = findCut(binCount, level.shortlistQuota, scratch, &sharedCut).bin;
    const Offset firstSlot = groupZ() * p.slotStride + level.firstSlot;

    for (int chunk = groupX() * SHORTLIST_CHUNK; chunk < found; chunk += groupsInX() * SHORTLIST_CHUNK) {
        if (threadIndex() == 0)
            keptCount = 0;
        syncGroup();
        // Gathering first keeps the threads that compute a response side by side.
        UNROLL
        for (int i = 0; i < SHORTLIST_CHUNK; i += CORNER_THREADS) {
            const int index = chunk + i + threadIndex();
            const Offset slot = firstSlot + min(index, found - 1);
            const RankedCorner corner = {positions[slot], (float)scores[slot]};
            if (index < found && corner.response >= (float)lowestScore)
                kept[atomic_inc(&keptCount)] = corner;
        }
        syncGroup();
        const uint count = keptCount;
        if (threadIndex() == CORNER_THREADS - 1)
            firstKept = atomic_add(&tally->shortlisted, count);
        for (uint i = threadIndex(); p.useHarris && i < count; i += CORNER_THREADS)
            kept[i].response = harrisResponse(pyramids + groupZ() * p.pyramidStride, level.pixels,
                                              kept[i].position & ((1U << level.columnBits) - 1),
                                              kept[i].position >> level.columnBits);
        syncGroup();
        for (uint i = threadIndex(); i < count; i += CORNER_THREADS)
            shortlists[firstSlot + firstKept + i] = kept[i];
    }
}

END_SHARED_TYPES
