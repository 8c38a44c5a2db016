#pragma once

// The differences of Gaussians are never stored. A group that has just blurred has one at hand, and marks the
// pixels that are extrema within it, which leaves refineExtrema about one in a hundred to look at.

#include "kernels/blur_taps.cl"

BEGIN_SHARED_TYPES

/// The first of the thread's two columns in its tile.
DEVICE int pairColumn(void) { return threadIndex() % 32 * 2; }

/// Negative unless the value reaches the threshold and is no less extreme than those above and below it.
DEVICE uint columnTest(float above, float value, float below, float threshold) {
    // Adding 0 turns the -0 of a tie into 0.
    return as_uint(fma(value - above, value, 0.0f)) | as_uint(fma(-(below - value), value, 0.0f)) |
           as_uint(fabs(value) - threshold);
}

/// Bit i of each half is for row i of one of the thread's columns. `block` holds the differences too. The
/// rows `above` and `below` it are its own outer ones at the tile's edge.
DEVICE uint extremaInBlock(const float2* differences, LOCAL const float* block, int above, int below,
                           float threshold) {
    block += pairColumn();
    uint firstFailed = 0;
    uint secondFailed = 0;
    UNROLL
    for (int i = BLOCK_ROWS - 1; i >= 0; --i) {
        const float2 upper = i > 0 ? differences[i - 1] : pairAt(block + above * BLUR_TILE_WIDTH);
        const float2 lower =
            i + 1 < BLOCK_ROWS ? differences[i + 1] : pairAt(block + below * BLUR_TILE_WIDTH);
        firstFailed = firstFailed << 1 | columnTest(upper.x, differences[i].x, lower.x, threshold) >> 31;
        secondFailed = secondFailed << 1 | columnTest(upper.y, differences[i].y, lower.y, threshold) >> 31;
    }
    uint bits = (secondFailed << 16 | firstFailed) ^ 0xFF00FFU;
    for (uint rest = bits; rest;) {
        const int bit = 31 - clz(rest);
        rest ^= 1U << bit;
        const int row = bit & 15;
        const int column = bit >> 4;
        const int left = pairColumn() + column > 0 ? column - 1 : column;
        const int right = pairColumn() + column + 1 < BLUR_TILE_WIDTH ? column + 1 : column;
        LOCAL const float* middle = block + row * BLUR_TILE_WIDTH;
        LOCAL const float* upper = block + max(row - 1, above) * BLUR_TILE_WIDTH;
        LOCAL const float* lower = block + min(row + 1, below) * BLUR_TILE_WIDTH;
        const float value = middle[column];
        const float sign = value > 0.0f ? 1.0f : -1.0f;
        const float rival = fmax(fmax(fmax(sign * upper[left], sign * upper[right]),
                                      fmax(sign * middle[left], sign * middle[right])),
                                 fmax(sign * lower[left], sign * lower[right]));
        if (rival > fabs(value))
            bits ^= 1U << bit;
    }
    return bits;
}

DEVICE int markAt(LOCAL const BlurPass* pass, int x, int y) {
    return pass->firstMark + (int)((uint)y / BLUR_RUN) * pass->markStride + x;
}

/// The bits of two columns, from row y down, that are clear of the level's border.
DEVICE uint searchedInPair(LOCAL const BlurPass* pass, int x, int y) {
    const int end = clamp(pass->height - EXTREMUM_BORDER - y, 0, (int)BLUR_RUN);
    const uint rows = ((1U << end) - 1) & (~0U << max(EXTREMUM_BORDER - y, 0));
    const int right = pass->width - EXTREMUM_BORDER;
    return (x >= EXTREMUM_BORDER && x < right ? rows : 0) |
           (x + 1 >= EXTREMUM_BORDER && x + 1 < right ? rows << 16 : 0);
}

/// A block has half of each of its marks.
DEVICE void storeMarks(LOCAL const BlurPass* pass, int x, int y, uint bits, GLOBAL ushort* marks,
                       GLOBAL ushort* settled) {
    bits &= searchedInPair(pass, x, y);
    const int mark = markAt(pass, x, y);
    const int part = (uint)y / BLOCK_ROWS % 2;
    GLOBAL uchar* bytes = (GLOBAL uchar*)(marks + mark) + part;
    bytes[0] = bits;
    bytes[2] = bits >> 16;
    settled[mark + part] = 0;
}

END_SHARED_TYPES
