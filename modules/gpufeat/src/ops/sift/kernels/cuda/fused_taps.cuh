#pragma once

// More of blur_taps.cl's sums, for fused tiles: two neighbouring columns of a block at once, and any radius.

#include "ops/sift/kernels/blur_taps.cl"

DEVICE float2 pairAt(const float* pixel) { return *(const float2*)pixel; }

DEVICE float2 scaledPair(float weight, float2 pair) {
    const float2 scaled = {weight * pair.x, weight * pair.y};
    return scaled;
}

DEVICE float2 addPairs(float weight, float2 a, float2 b, float2 sums) {
    const float2 added = {fma(weight, a.x + b.x, sums.x), fma(weight, a.y + b.y, sums.y)};
    return added;
}

DEVICE void sumKnownColumns(int radius, const float* weights, const float* first, int pitch, float2* sums) {
    UNROLL
    for (int i = 0; i < BLOCK_ROWS; ++i)
        sums[i] = scaledPair(weights[0], pairAt(first + i * pitch));
    UNROLL
    for (int k = 1; k <= radius; ++k) {
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i)
            sums[i] = addPairs(weights[k], pairAt(first + (i - k) * pitch), pairAt(first + (i + k) * pitch),
                               sums[i]);
    }
}

// In these two the pixels slide through a window of registers. Each loop is unrolled until its window is back
// where it began, and is left at any tap, so one short piece of code serves every radius.

DEVICE void sumAnyRow(const BlurPass* pass, const float* pixels, float* sums) {
    enum { WINDOW = BLUR_RUN + 4 };
    const float* weightTable = pass->weights;
    int skipped = pass->margin - pass->radius;
    int last = pass->margin + pass->radius;
    float window[WINDOW];
    float nextWeights[4];
    loadQuad(weightTable, nextWeights);
    UNROLL
    for (int i = 0; i < BLUR_RUN; i += 4)
        loadQuad(pixels + i, window + i);
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i)
        sums[i] = 0.0f;
    UNROLL_BY(1)
    for (; last >= 0; last -= WINDOW, skipped = 0, pixels += WINDOW, weightTable += WINDOW) {
        float weights[4];
        UNROLL
        for (int tap = 0; tap < WINDOW; ++tap) {
            if (tap % 4 == 0) {
                UNROLL
                for (int i = 0; i < 4; ++i)
                    weights[i] = nextWeights[i];
                loadQuad(weightTable + tap + 4, nextWeights);
                loadQuad(pixels + tap + BLUR_RUN, window + (tap + BLUR_RUN) % WINDOW);
            }
            if (tap >= 3 || tap >= skipped) {
                UNROLL
                for (int i = 0; i < BLUR_RUN; ++i)
                    sums[i] = fma(weights[tap % 4], window[(tap + i) % WINDOW], sums[i]);
            }
            // An odd radius takes one more tap, of weight 0, which halves these tests.
            if (tap % 2 == 0 && tap >= last)
                return;
        }
    }
}

DEVICE void sumAnyColumns(const BlurPass* pass, const float* first, int pitch, float2* sums) {
    const float* weightTable = pass->weights + pass->margin;
    const float centreWeight = *weightTable;
    float2 above[BLOCK_ROWS];
    float2 below[BLOCK_ROWS];
    UNROLL
    for (int i = 0; i < BLOCK_ROWS; ++i) {
        above[i] = below[i] = pairAt(first + i * pitch);
        sums[i] = scaledPair(centreWeight, above[i]);
    }
    const float* upper = first;
    const float* lower = first + (BLOCK_ROWS - 1) * pitch;
    UNROLL_BY(1)
    for (int remaining = pass->radius; remaining > 0; remaining -= BLOCK_ROWS) {
        float weights[4];
        UNROLL
        for (int k = 1; k <= BLOCK_ROWS; ++k) {
            if (k % 4 == 1) {
                weightTable -= 4;
                loadQuad(weightTable, weights);
            }
            upper -= pitch;
            lower += pitch;
            above[BLOCK_ROWS - k] = pairAt(upper);
            below[k - 1] = pairAt(lower);
            UNROLL
            for (int i = 0; i < BLOCK_ROWS; ++i)
                sums[i] = addPairs(weights[-k & 3], above[(i - k + BLOCK_ROWS) % BLOCK_ROWS],
                                   below[(i + k) % BLOCK_ROWS], sums[i]);
            if (k >= remaining)
                return;
        }
    }
}
