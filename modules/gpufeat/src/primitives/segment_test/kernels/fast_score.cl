#pragma once

// The FAST test on a ring of 16, 12 or 8 pixels, of which more than half in a row make an arc. `ringSize` is
// a constant wherever these are called, so that the tables and the repeated work fold away.

/// A ring's pixels are numbered from the one below the centre, and the numbers wrap around.
DEVICE int ringX(int ringSize, int index) {
    const int radius = ringSize / 4 - 1;
    const int phase = index % (ringSize / 2);
    const int distance = min(min(phase, ringSize / 2 - phase), radius);
    return index % ringSize < ringSize / 2 ? distance : -distance;
}

DEVICE int ringY(int ringSize, int index) { return ringX(ringSize, index + ringSize / 4); }

/// The upper 7 bits of each of four pixels, so that sums of two never carry into the next.
DEVICE uint halvedPixels(uint word) { return (word >> 1) & 0x7F7F7F7FU; }

/// 0x7F in each byte whose top bit is set.
DEVICE uint lowBitsWhereTopBit(uint word) {
    const uint top = word & 0x80808080U;
    return top - (top >> 7);
}

/// That pixel of the ring for each of the four centres in a word.
DEVICE uint ringWord(LOCAL const uint* centres, int wordsInRow, int ringSize, int index) {
    LOCAL const uint* row = centres + ringY(ringSize, index) * wordsInRow;
    const int x = ringX(ringSize, index);
    return x == 0 ? row[0] : x > 0 ? bytesAcross(row[0], row[1], x) : bytesAcross(row[-1], row[0], 4 + x);
}

/// A quick test of four halved pixels at once, which sets the top bit of each byte that may be a corner: half
/// of the pairs that fastScore() tries. The threshold is above 0.
DEVICE uint mayBeCorners(LOCAL const uint* centres, int wordsInRow, int ringSize, int threshold) {
    const uint contrast = (threshold + 1) / 2 * 0x01010101U;
    // Both saturate, so that adding or subtracting a ring's pixel stays inside its byte.
    uint toBrighter = (0xFFFFFFFFU - contrast + 0x01010101U) - *centres;
    toBrighter &= lowBitsWhereTopBit(toBrighter);
    uint toDarker = (0x80808080U - contrast) + *centres;
    toDarker |= lowBitsWhereTopBit(~toDarker);

    uint brighter = 0x80808080U;
    uint darker = 0x80808080U;
    UNROLL
    for (int i = 0; i < 8; i += 2) {
        const uint one = ringWord(centres, wordsInRow, ringSize, i);
        const uint other = ringWord(centres, wordsInRow, ringSize, i + 8);
        brighter &= (toBrighter + one) | (toBrighter + other);
        darker &= (toDarker - one) | (toDarker - other);
    }
    return brighter | darker;
}

/// The highest threshold at which a pixel has such a pair of a brighter and a complemented darker value.
DEVICE int highestThreshold(Pair values, int centre) {
    return max((int)(pairBits(values) & 0xFFFF) - centre, (int)(pairBits(values) >> 16) - (255 - centre)) - 1;
}

/// The highest threshold at which the pixel has an arc. It is a corner unless that is below `threshold`.
DEVICE int fastScore(LOCAL const uchar* centre, int pitch, int ringSize, int threshold) {
    // A pixel and its complement share a pair, so one pass finds the brightest and the darkest arc.
    Pair ring[16];
    UNROLL
    for (int i = 0; i < 16; ++i)
        ring[i] = asPair(centre[ringY(ringSize, i) * pitch + ringX(ringSize, i)] * 0xFFFF0001U + 0x00FF0000U);

    const int middle = ringSize / 2;
    Pair lowestOf2[8];
    Pair lowestOf4[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        lowestOf2[i] = pairMin(ring[2 * i], ring[2 * i + 1]);
    UNROLL
    for (int i = 0; i < 8; ++i)
        lowestOf4[i] = pairMin(lowestOf2[i], lowestOf2[(i + 1) % middle]);
    // Half of the ring from an even pixel grows to an arc at its better end.
    Pair arcs[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        arcs[i] =
            pairMin3(lowestOf4[i], lowestOf4[(i + middle / 2 - 2) % middle],
                     pairMax(ring[(2 * i + ringSize - 1) % ringSize], ring[(2 * i + middle) % ringSize]));
    Pair best = pairMax3(pairMax3(arcs[0], arcs[1], arcs[2]), pairMax3(arcs[3], arcs[4], arcs[5]),
                         pairMax(arcs[6], arcs[7]));
    const int score = highestThreshold(best, *centre);
    if (ringSize == 16)
        return score;

    // Stock OpenCV also asks for one of each two pixels that are 8 apart. On the ring of 16 any arc has that.
    UNROLL
    for (int i = 0; i < 8; ++i)
        best = pairMin(best, pairMax(ring[i], ring[i + 8]));
    return highestThreshold(best, *centre) >= threshold ? score : -1;
}
