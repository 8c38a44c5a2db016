#pragma once

// A Gaussian blur's sums in stock OpenCV's order of operations: rows from left to right, then columns in
// pairs from the centre out. A thread makes a run of a row, or a block's rows of a column.

#include "ops/sift/kernels/scale_space.h"

DEVICE void loadQuad(LOCAL const float* from, float* to) {
    const float4 quad = *(LOCAL const float4*)from;
    to[0] = quad.x;
    to[1] = quad.y;
    to[2] = quad.z;
    to[3] = quad.w;
}

DEVICE void storeRun(const float* sums, LOCAL float* to) {
    UNROLL
    for (int i = 0; i < BLUR_RUN; i += 4) {
        const float4 quad = {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]};
        *(LOCAL float4*)(to + i) = quad;
    }
}

// `radius` is a constant in these two, so that they unroll into registers. Weights start at the centre, and
// pixels a margin before a run or a radius above a block. Each is loaded just before its first use.

DEVICE void sumKnownRow(int radius, const float* weights, LOCAL const float* pixels, float* sums) {
    const int margin = marginFor(radius);
    float quad[4];
    UNROLL
    for (int x = -margin; x < BLUR_RUN + radius; ++x) {
        if ((x & 3) == 0)
            loadQuad(pixels + margin + x, quad);
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i) {
            const int k = x - i;
            if (k == -radius)
                sums[i] = weights[radius] * quad[x & 3];
            else if (k > -radius && k <= radius)
                sums[i] = fma(weights[k < 0 ? -k : k], quad[x & 3], sums[i]);
        }
    }
}

DEVICE void sumKnownColumn(int radius, LOCAL const float* first, LOCAL const float* weightTable,
                           float* sums) {
    const int pitch = tilePitchFor(radius);
    float weights[4];
    float pixels[BLOCK_ROWS + 2 * WIDEST_TILE_MARGIN];
    loadQuad(weightTable, weights);
    UNROLL
    for (int i = 0; i < BLOCK_ROWS; ++i) {
        pixels[radius + i] = first[(radius + i) * pitch];
        sums[i] = weights[0] * pixels[radius + i];
    }
    UNROLL
    for (int k = 1; k <= radius; ++k) {
        if (k % 4 == 0)
            loadQuad(weightTable + k, weights);
        pixels[radius - k] = first[(radius - k) * pitch];
        pixels[radius + BLOCK_ROWS - 1 + k] = first[(radius + BLOCK_ROWS - 1 + k) * pitch];
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i)
            sums[i] = fma(weights[k % 4], pixels[radius + i + k] + pixels[radius + i - k], sums[i]);
    }
}
