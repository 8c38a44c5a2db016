#pragma once

// A thread's share of the statistics of small whole numbers.

#include "kernels/arithmetic.h"
#include "kernels/bytes.cl"

BEGIN_SHARED_TYPES

/// A thread's place as all the threads stride through rows of `length` items.
typedef struct {
    int x;
    int y;
    int stepX;
    int stepY;
} Stride;

DEVICE Stride firstStride(int groups, int length) {
    const uint index = groupX() * STATISTICS_THREADS + threadIndex();
    const uint step = groups * STATISTICS_THREADS;
    const Stride stride = {(int)(index % length), (int)(index / length), (int)(step % length),
                           (int)(step / length)};
    return stride;
}

DEVICE Stride nextStride(Stride at, int length) {
    const bool wraps = at.x + at.stepX >= length;
    at.x += at.stepX - (wraps ? length : 0);
    at.y += at.stepY + wraps;
    return at;
}

/// A few samples of up to 16 bits, in cheaper arithmetic than a Tally's.
typedef struct {
    int count;
    int sum;
    int absSum;
    Offset squares;
    int low;
    int high;
    int absLow;
} Wholes;

DEVICE Wholes noWholes(void) {
    const Wholes none = {0, 0, 0, 0, 1 << 16, -(1 << 16), 1 << 16};
    return none;
}

DEVICE Wholes withWhole(Wholes some, int value) {
    const int size = (int)abs(value);
    const Wholes more = {some.count + 1,        some.sum + value,
                         some.absSum + size,    some.squares + (Offset)(uint)size * (uint)size,
                         min(some.low, value),  max(some.high, value),
                         min(some.absLow, size)};
    return more;
}

/// Of 16 unsigned bytes, those whose byte in `kept` is 255; the others' is 0.
DEVICE Wholes withBytes(Wholes some, StatisticsParams p, const uint words[4], const uint kept[4]) {
    uint squares = 0;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        some.count += popcount(kept[k] & 0x01010101U);
        some.absSum = some.sum = addDotOfBytes(words[k], kept[k] & 0x01010101U, some.sum);
        squares = addDotOfBytes(words[k], words[k] & kept[k], squares);
    }
    some.squares += squares;
    if (p.tallied >> TALLY_MIN != 0) {
        Pair low = asPair(0xFFFFFFFFU);
        Pair high = asPair(0);
        // A lane is ordered by its high byte.
        UNROLL
        for (int k = 0; k < 4; ++k) {
            low = pairMin3(low, asPair(words[k] | ~kept[k]), asPair((words[k] | ~kept[k]) << 8));
            high = pairMax3(high, asPair(words[k] & kept[k]), asPair((words[k] & kept[k]) << 8));
        }
        some.absLow = some.low = min(some.low, (int)(min(pairBits(low), pairBits(low) << 16) >> 24));
        some.high = max(some.high, (int)(max(pairBits(high), pairBits(high) << 16) >> 24));
    }
    return some;
}

DEVICE GLOBAL const uchar* maskOfSample(GLOBAL const uchar* mask, StatisticsParams p, int x, int y) {
    const int channels = p.source.channels;
    return mask + (p.mask.offset + y * p.mask.step + (channels == 3 ? (uint)x / 3 : x >> channels / 2));
}

/// A column's next 16 bytes, and zeros past the last of `rows`.
DEVICE void gatherBytes(GLOBAL const uchar* from, Offset step, int rows, uint words[4]) {
    UNROLL
    for (int i = 0; i < 16; ++i, from = opaqueGlobal(from + step))
        words[i / 4] = (i % 4 == 0 ? 0 : words[i / 4]) + (i < rows ? *from : 0U) * (1U << i % 4 * 8);
}

/// Unsigned bytes. A thread's share of the largest image still fits in Wholes.
DEVICE Wholes wholesOfByteColumns(GLOBAL const uchar* source, GLOBAL const uchar* mask, StatisticsParams p) {
    const Samples image = p.source;
    Wholes some = noWholes();
    for (Stride at = firstStride(p.groups, image.samples); at.y * 16 < image.height;
         at = nextStride(at, image.samples)) {
        const int top = at.y * 16;
        const int rows = image.height - top;
        GLOBAL const uchar* from = source + (image.rows.offset + top * image.rows.step + at.x);
        uint words[4];
        uint kept[4] = {~0U, ~0U, ~0U, ~0U};
        if (rows >= 16) {
            gatherBytes(from, image.rows.step, 16, words);
            if (p.hasMask)
                gatherBytes(maskOfSample(mask, p, at.x, top), p.mask.step, 16, kept);
        } else {
            gatherBytes(from, image.rows.step, rows, words);
            if (p.hasMask)
                gatherBytes(maskOfSample(mask, p, at.x, top), p.mask.step, rows, kept);
        }
        UNROLL
        for (int k = 0; k < 4; ++k)
            kept[k] = rows <= 4 * k ? 0 : nonzeroBytes(kept[k]) & ~0U >> 8 * max(4 * k + 4 - rows, 0);
        some = withBytes(some, p, words, kept);
    }
    return some;
}

/// Unsigned bytes of one channel with no mask, 16 at a time from aligned addresses.
DEVICE Wholes wholesOfQuads(GLOBAL const uchar* source, StatisticsParams p) {
    enum { AHEAD = 6 };
    const Samples image = p.source;
    const int length = (image.samples + 15) / 16 + ((image.rows.offset | image.rows.step) % 16 != 0);
    Wholes some = noWholes();
    for (Stride at = firstStride(p.groups, length); at.y < image.height;) {
        uint4 quads[AHEAD];
        bool isWhole[AHEAD];
        UNROLL
        for (int i = 0; i < AHEAD; ++i, at = nextStride(at, length)) {
            const Offset row = image.rows.offset + at.y * image.rows.step;
            const int first = 16 * at.x - (int)(row % 16);
            const int end = at.y < image.height ? min(first + 16, image.samples) : 0;
            isWhole[i] = first >= 0 && end == first + 16;
            if (isWhole[i]) {
                quads[i] = *(GLOBAL const uint4*)(source + (row + first));
            } else {
                UNROLL_BY(1)
                for (int x = max(first, 0); x < end; ++x)
                    some = withWhole(some, source[row + x]);
            }
        }
        UNROLL
        for (int i = 0; i < AHEAD; ++i)
            if (isWhole[i]) {
                const uint words[] = {quads[i].x, quads[i].y, quads[i].z, quads[i].w};
                const uint all[] = {~0U, ~0U, ~0U, ~0U};
                some = withBytes(some, p, words, all);
            }
    }
    return some;
}

END_SHARED_TYPES
