#pragma once

// The FAST-9 test on the ring of 16 pixels.

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// The upper 7 bits of each of four pixels, so that sums of two never carry into the next.
DEVICE uint halvedPixels(uint word) { return (word >> 1) & 0x7F7F7F7FU; }

/// 0x7F in each byte whose top bit is set.
DEVICE uint lowBitsWhereTopBit(uint word) {
    const uint top = word & 0x80808080U;
    return top - (top >> 7);
}

/// A quick test of four pixels at once, which sets the top bit of each byte that may be a corner: any arc
/// of 9 holds one end of every diameter. All pixels are halved. `ends` are the ends of four diameters.
DEVICE uint mayBeCorners(uint centres, const uint ends[8], int threshold) {
    const uint contrast = (threshold + 1) / 2 * 0x01010101U;
    // Both saturate, so that adding or subtracting an end stays inside its byte.
    uint toBrighter = (0xFFFFFFFFU - contrast + 0x01010101U) - centres;
    toBrighter &= lowBitsWhereTopBit(toBrighter);
    uint toDarker = (0x80808080U - contrast) + centres;
    toDarker |= lowBitsWhereTopBit(~toDarker);

    uint brighter = 0x80808080U;
    uint darker = 0x80808080U;
    UNROLL
    for (int i = 0; i < 8; i += 2) {
        brighter &= (toBrighter + ends[i]) | (toBrighter + ends[i + 1]);
        darker &= (toDarker - ends[i]) | (toDarker - ends[i + 1]);
    }
    return brighter | darker;
}

/// The highest threshold at which the pixel is a corner; negative if there is none.
DEVICE int fastScore(LOCAL const uchar* centre, int pitch) {
    const int ringX[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    // A pixel and its complement share a pair, so one pass finds the brightest and the darkest arc.
    Pair ring[16];
    UNROLL
    for (int i = 0; i < 16; ++i)
        ring[i] = asPair(centre[ringX[(i + 4) % 16] * pitch + ringX[i]] * 0xFFFF0001U + 0x00FF0000U);

    Pair lowestOf2[8];
    Pair lowestOf4[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        lowestOf2[i] = pairMin(ring[2 * i], ring[2 * i + 1]);
    UNROLL
    for (int i = 0; i < 8; ++i)
        lowestOf4[i] = pairMin(lowestOf2[i], lowestOf2[(i + 1) % 8]);
    // An arc of 8 from an even pixel grows to 9 at its better end.
    Pair arcs[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        arcs[i] = pairMin3(lowestOf4[i], lowestOf4[(i + 2) % 8],
                           pairMax(ring[(2 * i + 15) % 16], ring[(2 * i + 8) % 16]));
    const uint best = pairBits(pairMax3(pairMax3(arcs[0], arcs[1], arcs[2]),
                                        pairMax3(arcs[3], arcs[4], arcs[5]), pairMax(arcs[6], arcs[7])));
    const int value = *centre;
    return max((int)(best & 0xFFFF) - value, (int)(best >> 16) - (255 - value)) - 1;
}

END_SHARED_TYPES
