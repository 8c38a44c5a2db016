#pragma once

// Loads the samples for a group's strips as floats, with two more on every side.

#include "ops/corners/kernels/corner_measure.cl"

enum {
    SLID_THREADS = 32 * RESPONSE_STRIPS,
    SLID_MARGIN = 4, // keeps quads aligned
    SLID_PITCH = RESPONSE_STRIP_WIDTH + 2 * SLID_MARGIN,
    SLID_ROWS = RESPONSE_STRIPS * RESPONSE_STRIP_HEIGHT + 4,
    SLID_QUADS = SLID_ROWS / RESPONSE_STRIPS, // that a thread loads
};

/// nearBorderIndex() for one step outside, which saves 4% of the whole kernel. Samples further out are never
/// used.
DEVICE int slidIndex(int index, int length, int border) {
    const int inwards = border == EDGE_REFLECT_101;
    const int outside = border == EDGE_CONSTANT ? -1 : index < 0 ? inwards : length - 1 - inwards;
    return (uint)index < (uint)length ? index : outside;
}

/// `x` and `row` are the source's, and the latter comes from slidIndex().
DEVICE float slidSample(GLOBAL const uchar* source, ResponseParams p, int x, int row, bool isFloat) {
    return responseSample(source, p, slidIndex(x, p.sourceWidth, p.border), row, isFloat);
}

DEVICE float4 slidQuad(GLOBAL const uchar* source, ResponseParams p, int x, int row, bool isFloat,
                       bool isWhole) {
    GLOBAL const uchar* first =
        source + p.source.offset + (uint)max(row, 0) * p.source.step + x * (isFloat ? 4 : 1);
    if (isWhole && isFloat) {
        const float4 zeros = {0.0f, 0.0f, 0.0f, 0.0f};
        const float4 quad = *(GLOBAL const float4*)first;
        return row < 0 ? zeros : quad;
    }
    if (isWhole) {
        const uint word = *(GLOBAL const uint*)first & (row < 0 ? 0 : ~0U);
        const float4 quad = {(float)(word & 255), (float)(word >> 8 & 255), (float)(word >> 16 & 255),
                             (float)(word >> 24)};
        return quad;
    }
    const float4 quad = {slidSample(source, p, x, row, isFloat), slidSample(source, p, x + 1, row, isFloat),
                         slidSample(source, p, x + 2, row, isFloat),
                         slidSample(source, p, x + 3, row, isFloat)};
    return quad;
}

DEVICE void loadSlidQuads(LOCAL float* to, GLOBAL const uchar* source, ResponseParams p, int x, int y,
                          bool isFloat, bool isWhole) {
    float4 quads[SLID_QUADS];
    UNROLL
    for (int i = 0; i < SLID_QUADS; ++i)
        quads[i] = slidQuad(source, p, x, slidIndex(y + i, p.sourceHeight, p.border), isFloat, isWhole);
    UNROLL
    for (int i = 0; i < SLID_QUADS; ++i)
        *(LOCAL float4*)(to + i * SLID_PITCH) = quads[i];
}

DEVICE void loadSlidTile(LOCAL float* tile, GLOBAL const uchar* source, ResponseParams p, int left, int top,
                         bool isFloat) {
    const int sourceLeft = p.left + left;
    const int sourceTop = p.top + top - 2;
    // A thread for each side of a row.
    const int sideRow = min(threadIndex() / 2, SLID_ROWS - 1);
    const int side = threadIndex() % 2 == 0 ? -2 : RESPONSE_STRIP_WIDTH;
    const int row = slidIndex(sourceTop + sideRow, p.sourceHeight, p.border);
    const float2 pair = {slidSample(source, p, sourceLeft + side, row, isFloat),
                         slidSample(source, p, sourceLeft + side + 1, row, isFloat)};

    const int x = threadIndex() % 32 * 4;
    const int y = threadIndex() / 32 * SLID_QUADS;
    const uint sampleBytes = isFloat ? 4 : 1;
    const bool isAligned =
        ((p.source.offset + p.left * sampleBytes) | p.source.step) % (4 * sampleBytes) == 0;
    LOCAL float* to = tile + y * SLID_PITCH + SLID_MARGIN + x;
    if (isAligned && sourceLeft + x + 4 <= p.sourceWidth)
        loadSlidQuads(to, source, p, sourceLeft + x, sourceTop + y, isFloat, true);
    else
        loadSlidQuads(to, source, p, sourceLeft + x, sourceTop + y, isFloat, false);
    if (threadIndex() < 2 * SLID_ROWS)
        *(LOCAL float2*)(tile + sideRow * SLID_PITCH + SLID_MARGIN + side) = pair;
}
