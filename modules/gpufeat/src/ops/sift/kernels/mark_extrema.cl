#pragma once

// The differences of Gaussians are never stored. A group keeps the last two of its tile in local memory, and
// marks the pixels that no neighbour inside the tile beats. About half of those are extrema.
//
// A difference is fp16 numbers as [column][row], with zeros all round, which beat nothing. A thread's `run`
// points at its 16 rows of one column, and `pitch` is a constant.

#include "ops/sift/kernels/fp16_pairs.cl"
#include "ops/sift/kernels/scale_space.h"

enum { RUN_WORDS = BLUR_RUN / 2, DIFFERENCE_GAP = 4 }; // the words of zeros between columns

#define differencePitch(phases) ((phases)*BLUR_SOURCE_ROWS / 2 + DIFFERENCE_GAP)
#define differenceWords(phases) ((BLUR_TILE_WIDTH + 2) * differencePitch(phases) + DIFFERENCE_GAP)

DEVICE void storeDifferences(const float* level, const float* before, LOCAL uint* run) {
    uint words[RUN_WORDS];
    UNROLL
    for (int i = 0; i < RUN_WORDS; ++i)
        words[i] = packFp16(level[2 * i] - before[2 * i], level[2 * i + 1] - before[2 * i + 1]);
    UNROLL
    for (int i = 0; i < RUN_WORDS; i += 4) {
        const uint4 quad = {words[i], words[i + 1], words[i + 2], words[i + 3]};
        *(LOCAL uint4*)(run + i) = quad;
    }
}

/// With a word from above the run and one from below.
DEVICE void loadDifferences(LOCAL const uint* run, uint* words) {
    words[0] = run[-1];
    UNROLL
    for (int i = 0; i < RUN_WORDS; i += 4) {
        const uint4 quad = *(LOCAL const uint4*)(run + i);
        words[i + 1] = quad.x;
        words[i + 2] = quad.y;
        words[i + 3] = quad.z;
        words[i + 4] = quad.w;
    }
    words[RUN_WORDS + 1] = run[RUN_WORDS];
}

/// Bits 0 to 7 go to the even places, and bits 16 to 23 to the odd ones.
DEVICE uint interleaved(uint bits) {
    bits = (bits | bits << 4) & 0x0F0F0F0FU;
    bits = (bits | bits << 2) & 0x33333333U;
    bits = (bits | bits << 1) & 0x55555555U;
    return (bits | bits >> 15) & 0xFFFF;
}

/// The rows of a run that reach the threshold, and are extrema in their own difference.
DEVICE uint extremeInPlane(LOCAL const uint* run, int pitch, float threshold) {
    uint left[RUN_WORDS + 2];
    uint own[RUN_WORDS + 2];
    uint right[RUN_WORDS + 2];
    loadDifferences(run - pitch, left);
    loadDifferences(run, own);
    loadDifferences(run + pitch, right);
    uint highest[RUN_WORDS + 2];
    uint lowest[RUN_WORDS + 2];
    UNROLL
    for (int i = 0; i < RUN_WORDS + 2; ++i) {
        highest[i] = higherFp16(higherFp16(left[i], right[i]), own[i]);
        lowest[i] = lowerFp16(lowerFp16(left[i], right[i]), own[i]);
    }
    const uint least = max(packFp16(threshold, threshold), 0x10001U);
    uint bits = 0;
    UNROLL
    for (int i = 1; i <= RUN_WORDS; ++i) {
        const uint high = higherFp16(higherFp16(bytesAcross(highest[i - 1], highest[i], 2), highest[i]),
                                     higherFp16(bytesAcross(highest[i], highest[i + 1], 2), least));
        const uint low = lowerFp16(lowerFp16(bytesAcross(lowest[i - 1], lowest[i], 2), lowest[i]),
                                   lowerFp16(bytesAcross(lowest[i], lowest[i + 1], 2), least | 0x80008000U));
        bits = bits >> 1 | ((equalFp16(own[i], high) | equalFp16(own[i], low)) & 0x80008000U);
    }
    return interleaved(bits >> 8);
}

/// Those of `rows` that none of their nine neighbours in another difference beats.
DEVICE uint unbeatenIn(LOCAL const uint* otherRun, uint rows, LOCAL const uint* run, int pitch) {
    UNROLL_BY(1)
    for (uint rest = rows; rest;) {
        const int row = 31 - clz(rest);
        rest ^= 1U << row;
        const uint own = (run[row >> 1] >> (row & 1) * 16 & 0xFFFF) * 0x10001U;
        // Turning the signs makes every extremum a maximum.
        const uint signs = own & 0x80008000U;
        LOCAL const uint* above = otherRun + ((row - 1) >> 1);
        uint rivals[2];
        UNROLL
        for (int i = 0; i < 2; ++i)
            rivals[i] = higherFp16(higherFp16(above[i - pitch] ^ signs, above[i + pitch] ^ signs),
                                   higherFp16(above[i] ^ signs, own ^ signs));
        // Those are four rows, of which the last or the first is no neighbour.
        const uint rival = row & 1 ? higherFp16(rivals[0], pickBytes(rivals[1], 0, 0x1010))
                                   : higherFp16(rivals[1], pickBytes(rivals[0], 0, 0x3232));
        rows ^= (uint)(rival != (own ^ signs)) << row;
    }
    return rows;
}

/// The rows of a run that are clear of the level's border.
DEVICE uint searchedRows(int width, int height, int x, int top) {
    if (x < EXTREMUM_BORDER || x >= width - EXTREMUM_BORDER)
        return 0;
    const int end = clamp(height - EXTREMUM_BORDER - top, 0, (int)BLUR_RUN);
    return ((1U << end) - 1) & (~0U << max(EXTREMUM_BORDER - top, 0));
}
