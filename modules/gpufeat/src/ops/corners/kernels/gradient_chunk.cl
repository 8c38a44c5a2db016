#pragma once

// Fills local memory with the gradients of a rectangle, which may reach outside the image.

#include "ops/corners/kernels/corner_measure.cl"

enum {
    GRADIENT_PITCH = 96,
    GRADIENT_ROWS = 42,
    GRADIENT_PLANE = GRADIENT_ROWS * GRADIENT_PITCH, // of dx, and then one of dy
    // Away from the edges a thread takes a patch of 4 columns and this many rows.
    PATCH_ROWS = 6,
    PATCH_PITCH = 4 + MAX_GRADIENT_TAPS - 1,
};

/// The indices along one axis of a chunk that patches cover.
typedef struct {
    int firstInner;
    int inner;
} ChunkAxis;

/// For `length` indices of the image from `start`, if patches can lie from `low` to `high`. They start and
/// end at multiples of `alignment`, if need be past the length.
DEVICE ChunkAxis chunkAxis(int start, int length, int low, int high, uint alignment) {
    const int first = min((int)((max(low - start, 0) + alignment - 1) / alignment * alignment), length);
    const int end = min((int)(max(high - start, 0) / alignment * alignment), length);
    const ChunkAxis axis = {first, max(end - first, 0)};
    return axis;
}

DEVICE float differenceAt(const float* centre, int stride, ResponseParams p, int reach) {
    float sum = centre[reach * stride] - centre[-reach * stride];
    UNROLL
    for (int i = 1; i < reach; ++i)
        sum = fma(p.differencing[i - 1], centre[i * stride] - centre[-i * stride], sum);
    return sum;
}

/// Differences come before smoothing, so that a large constant in a float image costs no precision.
DEVICE float derivativeAt(const float* centre, int along, int across, ResponseParams p, int reach) {
    float sum = p.smoothing[0] * differenceAt(centre, along, p, reach);
    UNROLL
    for (int i = 1; i <= reach; ++i)
        sum = fma(p.smoothing[i],
                  differenceAt(centre - i * across, along, p, reach) +
                      differenceAt(centre + i * across, along, p, reach),
                  sum);
    return sum;
}

/// Bytes come in aligned words, of which the last may reach 6 bytes further. They become floats that are 2^23
/// too large, which is quicker and cancels in differences.
DEVICE void loadPatchRow(float* samples, GLOBAL const uchar* source, Offset first, int count, bool isFloat) {
    GLOBAL const uint* words = (GLOBAL const uint*)(source + (isFloat ? first : first & ~(Offset)3));
    UNROLL
    for (int i = 0; i < count; ++i)
        samples[i] =
            as_float(isFloat ? words[i]
                             : (bytesAcross(words[i / 4], words[i / 4 + 1], first & 3) >> i % 4 * 8 & 255) |
                                   0x4B000000U);
}

DEVICE void differentiatePatch(LOCAL float* to, GLOBAL const uchar* source, ResponseParams p, int x, int y,
                               int rows, int reach, bool isFloat) {
    float samples[(PATCH_ROWS + MAX_GRADIENT_TAPS - 1) * PATCH_PITCH];
    Offset first = p.source.offset + (uint)(p.top + y - reach) * p.source.step +
                   (uint)(p.left + x - reach) * (isFloat ? 4 : 1);
    UNROLL
    for (int row = 0; row < PATCH_ROWS + 2 * reach; ++row) {
        loadPatchRow(samples + row * PATCH_PITCH, source, first, 4 + 2 * reach, isFloat);
        if (row < 2 * reach || row + 1 - 2 * reach < rows)
            first += p.source.step;
    }
    UNROLL
    for (int row = 0; row < PATCH_ROWS; ++row) {
        float dx[4];
        float dy[4];
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const float* centre = samples + (row + reach) * PATCH_PITCH + i + reach;
            dx[i] = derivativeAt(centre, 1, PATCH_PITCH, p, reach);
            dy[i] = derivativeAt(centre, PATCH_PITCH, 1, p, reach);
        }
        if (row < rows) {
            *(LOCAL float4*)(to + row * GRADIENT_PITCH) = quadOf(dx);
            *(LOCAL float4*)(to + row * GRADIENT_PITCH + GRADIENT_PLANE) = quadOf(dy);
        }
    }
}

/// Where the samples for a gradient are, along one axis; all -1 if it is the border's constant. The border
/// applies twice: to the gradient's place in the image, and then to its samples in the source.
DEVICE void findSamples(int* indices, int index, int length, int margin, int sourceLength, ResponseParams p,
                        int reach) {
    const bool isNear = length > max(p.blockSize, reach);
    const int centre =
        isNear ? nearBorderIndex(index, length, p.border) : borderIndex(index, length, p.border);
    UNROLL
    for (int i = 0; i <= 2 * reach; ++i)
        indices[i] = centre < 0 ? -1 : nearBorderIndex(margin + centre + i - reach, sourceLength, p.border);
    if (!isNear && centre >= 0) {
        UNROLL
        for (int i = 0; i <= 2 * reach; ++i)
            indices[i] = borderIndex(margin + centre + i - reach, sourceLength, p.border);
    }
}

DEVICE void differentiateAnywhere(LOCAL float* to, GLOBAL const uchar* source, ResponseParams p, int x, int y,
                                  int reach, bool isFloat) {
    int columns[MAX_GRADIENT_TAPS];
    int rows[MAX_GRADIENT_TAPS];
    findSamples(columns, x, p.width, p.left, p.sourceWidth, p, reach);
    findSamples(rows, y, p.height, p.top, p.sourceHeight, p, reach);
    float samples[MAX_GRADIENT_TAPS * MAX_GRADIENT_TAPS];
    UNROLL
    for (int row = 0; row <= 2 * reach; ++row) {
        UNROLL
        for (int i = 0; i <= 2 * reach; ++i)
            samples[row * MAX_GRADIENT_TAPS + i] = responseSample(source, p, columns[i], rows[row], isFloat);
    }
    const float* centre = samples + reach * MAX_GRADIENT_TAPS + reach;
    to[0] = derivativeAt(centre, 1, MAX_GRADIENT_TAPS, p, reach);
    to[GRADIENT_PLANE] = derivativeAt(centre, MAX_GRADIENT_TAPS, 1, p, reach);
}

DEVICE void differentiateChunk(LOCAL float* gradients, GLOBAL const uchar* source, ResponseParams p, int left,
                               int top, int width, int height, int reach, bool isFloat) {
    const ChunkAxis across =
        chunkAxis(left, width, max(reach - p.left, 0), min(p.width, p.sourceWidth - p.left - reach), 4);
    // Nothing may be read past the end of the source's last row.
    const ChunkAxis down = chunkAxis(top, height, max(reach - p.top, 0),
                                     min(p.height, p.sourceHeight - p.top - reach - !isFloat), 1);
    const uint patchesAcross = (across.inner + 3) / 4;
    const uint patches = patchesAcross * ((down.inner + PATCH_ROWS - 1) / PATCH_ROWS);
    for (uint patch = threadIndex(); patch < patches; patch += BLOCK_THREADS) {
        const int x = across.firstInner + patch % patchesAcross * 4;
        const int y = down.firstInner + patch / patchesAcross * PATCH_ROWS;
        differentiatePatch(gradients + y * GRADIENT_PITCH + x, source, p, left + x, top + y,
                           down.firstInner + down.inner - y, reach, isFloat);
    }

    // What the patches leave: whole columns beside them, then the rows above and below them.
    const uint beside = (width - across.inner) * height;
    const uint remaining = width * height - across.inner * down.inner;
    for (uint cell = threadIndex(); cell < remaining; cell += BLOCK_THREADS) {
        const bool isBeside = cell < beside;
        const uint index = isBeside ? cell : cell - beside;
        const uint inRow = isBeside ? width - across.inner : across.inner;
        int x = index % inRow;
        int y = index / inRow;
        x += !isBeside ? across.firstInner : x >= across.firstInner ? across.inner : 0;
        y += !isBeside && y >= down.firstInner ? down.inner : 0;
        differentiateAnywhere(gradients + y * GRADIENT_PITCH + x, source, p, left + x, top + y, reach,
                              isFloat);
    }
}
