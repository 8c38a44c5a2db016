// A group for each patch. Only the pixels that the pattern can reach are blurred: along rows for a block
// at a time, and down columns at the sampled points alone. The standard pattern needs one block.

#include "ops/orb/kernels/patches.h"
#include "primitives/numbers/kernels/rounding.cl"
#include "primitives/pyramid/kernels/level_pixels.cl"

enum { BLOCK_WIDTH = 40, BLOCK_HEIGHT = 42, BLUR_RADIUS = 3 };
enum { RUN_PIXELS = 8, RUN_WORDS = RUN_PIXELS / 4 + 2, BLOCK_RUNS = BLOCK_WIDTH / RUN_PIXELS };

/// The words start 4 pixels before the run. Stock OpenCV sums from left to right.
DEVICE void blurRun(const uint words[RUN_WORDS], const float weights[4], LOCAL float* sums) {
    float pixels[RUN_PIXELS + 2 * BLUR_RADIUS];
    UNROLL
    for (int i = 0; i < RUN_PIXELS + 2 * BLUR_RADIUS; ++i)
        pixels[i] = floatOfByte(words[(i + 1) / 4] >> 8 * ((i + 1) % 4) & 255);
    UNROLL
    for (int i = 0; i < RUN_PIXELS; ++i) {
        float sum = weights[3] * pixels[i];
        UNROLL
        for (int k = 1; k < 7; ++k)
            sum = fma(weights[abs(k - 3)], pixels[i + k], sum);
        sums[i] = sum;
    }
}

/// The row pass for a block, and 3 rows above and below it.
DEVICE void blurRows(GLOBAL const uchar* pyramid, Level level, int left, int top, int width, int height,
                     const float weights[4], LOCAL float* rowSums) {
    const bool isStored = left - 4 >= level.left && left + BLOCK_WIDTH + 4 <= level.right &&
                          top - BLUR_RADIUS >= level.top && top + height + BLUR_RADIUS <= level.bottom;
    for (int run = threadIndex(); run < (height + 2 * BLUR_RADIUS) * BLOCK_RUNS; run += DESCRIBE_THREADS) {
        const int x = (uint)run % BLOCK_RUNS * RUN_PIXELS;
        const int y = top - BLUR_RADIUS + (uint)run / BLOCK_RUNS;
        if (x >= width)
            continue;
        uint words[RUN_WORDS];
        if (isStored) {
            UNROLL
            for (int i = 0; i < RUN_WORDS; ++i)
                words[i] =
                    ((GLOBAL const uint*)(pyramid + (level.origin + y * level.pitch + left + x)))[i - 1];
        } else {
            GLOBAL const uchar* row = pyramid + rowOf(level, y);
            UNROLL
            for (int i = 0; i < RUN_WORDS; ++i)
                words[i] = wordAt(row, level, left + x + 4 * (i - 1));
        }
        blurRun(words, weights, rowSums + RUN_PIXELS * run);
    }
}

/// Stock OpenCV sums pairs of rows from the centre out.
DEVICE int blurColumn(LOCAL const float* centre, const float weights[4]) {
    float sum = weights[0] * *centre;
    UNROLL
    for (int k = 1; k <= BLUR_RADIUS; ++k)
        sum = fma(weights[k], centre[k * BLOCK_WIDTH] + centre[-k * BLOCK_WIDTH], sum);
    return roundSmall(sum);
}

DEVICE uint twoBits(const int values[4], int pointsCompared) {
    if (pointsCompared == 2)
        return (values[0] < values[1]) | (values[2] < values[3]) << 1;
    if (pointsCompared == 3)
        return values[2] > values[1] ? (values[2] > values[0] ? 2 : 0) : values[1] > values[0];
    return max(values[0], values[1]) > max(values[2], values[3]) ? values[1] > values[0]
                                                                 : 2 + (values[3] > values[2]);
}

KERNEL(describePatches, DESCRIBE_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const CornerLevel* levels,
                                          GLOBAL const PatternTuple* pattern, GLOBAL const Patch* patches,
                                          GLOBAL const int* patchCounts, GLOBAL uchar* features,
                                          DescribeParams p) {
    SHARED float rowSums[(BLOCK_HEIGHT + 2 * BLUR_RADIUS) * BLOCK_WIDTH];
    SHARED uint bitWords[DESCRIBE_THREADS / 4];
    GLOBAL const uchar* pyramid = pyramids + groupY() * p.pyramidStride;
    GLOBAL uchar* descriptors =
        features + p.features.firstImage + groupY() * p.features.imageStride + p.features.descriptors;
    const float weights[4] = {p.blurWeights[0], p.blurWeights[1], p.blurWeights[2], p.blurWeights[3]};
    const PatternTuple tuple = pattern[threadIndex()];
    const int count = patchCounts[groupY()];

    for (int index = groupX(); index < count; index += groupsInX()) {
        const Patch patch = patches[(Offset)groupY() * p.features.capacity + index];
        const Level level = levels[patch.level].pixels;
        int x[4];
        int y[4];
        int values[4] = {0};
        UNROLL
        for (int i = 0; i < 4; ++i) {
            x[i] = patch.x + roundSmall(tuple.x[i] * patch.cosine - tuple.y[i] * patch.sine);
            y[i] = patch.y + roundSmall(tuple.x[i] * patch.sine + tuple.y[i] * patch.cosine);
        }
        // Stock OpenCV does not blur the border around a level.
        if (!p.blur || min(patch.x, patch.y) < p.patternRadius ||
            min(level.width - patch.x, level.height - patch.y) <= p.patternRadius) {
            UNROLL
            for (int i = 0; i < 4; ++i)
                values[i] = pyramid[rowOf(level, y[i]) + columnOf(level, x[i])];
        }

        const int right = min(patch.x + p.patternRadius + 1, level.width);
        const int bottom = p.blur ? min(patch.y + p.patternRadius + 1, level.height) : 0;
        for (int top = max(patch.y - p.patternRadius, 0); top < bottom; top += BLOCK_HEIGHT) {
            for (int left = max(patch.x - p.patternRadius, 0) & ~3; left < right; left += BLOCK_WIDTH) {
                const int width = min(right - left, (int)BLOCK_WIDTH);
                const int height = min(bottom - top, (int)BLOCK_HEIGHT);
                blurRows(pyramid, level, left, top, width, height, weights, rowSums);
                syncGroup();
                UNROLL
                for (int i = 0; i < 4; ++i) {
                    const bool isInBlock =
                        ((uint)(x[i] - left) < (uint)width) & ((uint)(y[i] - top) < (uint)height);
                    const int place = isInBlock ? (y[i] - top) * BLOCK_WIDTH + x[i] - left : 0;
                    const int blurred = blurColumn(rowSums + BLUR_RADIUS * BLOCK_WIDTH + place, weights);
                    values[i] = isInBlock ? blurred : values[i];
                }
                syncGroup();
            }
        }

        ((LOCAL uchar*)bitWords)[threadIndex()] = twoBits(values, p.pointsCompared);
        syncGroup();
        // The product gathers the low two bits of each byte in the top byte.
        if (threadIndex() < ORB_DESCRIPTOR_BYTES)
            descriptors[(Offset)index * ORB_DESCRIPTOR_BYTES + threadIndex()] =
                (bitWords[threadIndex()] * 0x01041040U) >> 24;
        syncGroup();
    }
}
