#pragma once

// Products of bytes, four at a time. A thread has 4 by 8 windows. It walks down a column of the template, so
// each word that it loads serves all of them.

#include "ops/templates/kernels/byte_scores.h"

enum {
    DOT_THREADS = 256,
    DOT_ROWS = CORRELATE_ROW_STEP,
    DOT_PATCH_WORDS = CORRELATE_TILE_WIDTH / 4 + DOT_PIECE_WORDS
};

DEVICE uint4 fourZeros(void) {
    uint4 zeros;
    zeros.x = zeros.y = zeros.z = zeros.w = 0;
    return zeros;
}

/// A word of the template, moved right by 0 to 3 bytes.
DEVICE uint4 tapOf(uint before, uint word) {
    uint4 tap;
    tap.x = word;
    tap.y = bytesAcross(before, word, 3);
    tap.z = bytesAcross(before, word, 2);
    tap.w = bytesAcross(before, word, 1);
    return tap;
}

DEVICE uint4 addDots(uint4 sums, uint word, uint4 tap) {
    sums.x = addDotOfBytes(word, tap.x, sums.x);
    sums.y = addDotOfBytes(word, tap.y, sums.y);
    sums.z = addDotOfBytes(word, tap.z, sums.z);
    sums.w = addDotOfBytes(word, tap.w, sums.w);
    return sums;
}

DEVICE uint4 differenceOf(uint4 a, uint4 b) {
    a.x -= b.x;
    a.y -= b.y;
    a.z -= b.z;
    a.w -= b.w;
    return a;
}

/// Of samples and of their squares, for four neighbours.
typedef struct {
    uint4 sums;
    uint4 squares;
} SampleSums;

/// Adds the bytes of `word` where each of `covers` has bytes of 255.
DEVICE SampleSums addCovered(SampleSums total, uint word, uint4 covers) {
    uint4 covered;
    covered.x = word & covers.x;
    covered.y = word & covers.y;
    covered.z = word & covers.z;
    covered.w = word & covers.w;
    total.sums = addDots(total.sums, 0x01010101U, covered);
    total.squares = addDots(total.squares, word, covered);
    return total;
}

DEVICE void addDotColumn(LOCAL const uint* patch, LOCAL const uint4* taps, int rows, uint4* sums) {
    uint ring[DOT_ROWS];
    UNROLL
    for (int i = 0; i < DOT_ROWS - 1; ++i)
        ring[i] = patch[i * DOT_PATCH_WORDS];
    UNROLL_BY(1)
    for (int top = 0; top < rows; top += DOT_ROWS) {
        UNROLL
        for (int row = 0; row < DOT_ROWS; ++row) {
            ring[(row + DOT_ROWS - 1) % DOT_ROWS] = patch[(top + row + DOT_ROWS - 1) * DOT_PATCH_WORDS];
            const uint4 tap = taps[(top + row) * DOT_PIECE_WORDS];
            UNROLL
            for (int i = 0; i < DOT_ROWS; ++i)
                sums[i] = addDots(sums[i], ring[(row + i) % DOT_ROWS], tap);
        }
    }
}
