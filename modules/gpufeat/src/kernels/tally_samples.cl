// Sums and extremes of each channel.

#include "kernels/merge_tallies.cl"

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

DEVICE Tally withExtremes(Tally own, Sum low, Sum high, Sum absLow, Sum absHigh, bool isDouble) {
    const Offset keys[] = {~keyOfSum(low, isDouble), keyOfSum(high, isDouble), ~keyOfSum(absLow, isDouble),
                           keyOfSum(absHigh, isDouble)};
    UNROLL
    for (int tally = TALLY_MIN; tally < TALLY_KINDS; ++tally)
        own.of[tally] = mergeTally(own.of[tally], keys[tally - TALLY_MIN], tally, isDouble);
    return own;
}

DEVICE Tally withWholes(Tally own, StatisticsParams p, Wholes some) {
    own.of[TALLY_COUNT] += some.count;
    own.of[TALLY_SUM] += some.sum;
    own.of[TALLY_ABS_SUM] += some.absSum;
    own.of[TALLY_SQR_SUM] += some.squares;
    if (p.tallied >> TALLY_MIN == 0 || some.count == 0)
        return own;
    return withExtremes(own, some.low, some.high, some.absLow, max(some.high, -some.low), false);
}

DEVICE Tally withDouble(Tally own, StatisticsParams p, Double value) {
    const Double size = value & ~SIGN_BIT;
    own.of[TALLY_COUNT] += 1;
    own.of[TALLY_SUM] = doubleSum(own.of[TALLY_SUM], value);
    own.of[TALLY_ABS_SUM] = doubleSum(own.of[TALLY_ABS_SUM], size);
    own.of[TALLY_SQR_SUM] = doubleSum(own.of[TALLY_SQR_SUM], doubleProduct(value, value));
    return p.tallied >> TALLY_MIN == 0 || isNanDouble(value)
               ? own
               : withExtremes(own, value, value, size, size, true);
}

/// A thread takes a few rows of one column at a time.
DEVICE Tally tallySamples(GLOBAL const uchar* source, GLOBAL const uchar* mask, StatisticsParams p,
                          int bytes) {
    enum { ROWS = 8 };
    const Samples image = p.source;
    Tally own = {{0}};
    for (Stride at = firstStride(p.groups, image.samples); at.y * ROWS < image.height;
         at = nextStride(at, image.samples)) {
        const int top = at.y * ROWS;
        const int rows = image.height - top;
        Offset bits[ROWS];
        uint counts[ROWS];
        GLOBAL const uchar* from =
            source + (image.rows.offset + top * image.rows.step + (uint)(at.x * bytes));
        UNROLL
        for (int i = 0; i < ROWS; ++i, from = opaqueGlobal(from + image.rows.step)) {
            counts[i] = i < rows;
            bits[i] = i < rows ? bitsAt(from, bytes) : 0;
        }
        if (p.hasMask) {
            const uint x = image.channels == 3 ? (uint)at.x / 3 : at.x >> image.channels / 2;
            from = mask + (p.mask.offset + top * p.mask.step + x);
            UNROLL
            for (int i = 0; i < ROWS; ++i, from = opaqueGlobal(from + p.mask.step))
                counts[i] = i < rows ? *from : 0;
        }
        Wholes some = noWholes();
        UNROLL
        for (int i = 0; i < ROWS; ++i)
            if (counts[i] != 0 && bytes <= 2)
                some = withWhole(some, wholeSample(bits[i], bytes, image.number));
            else if (counts[i] != 0)
                own = withDouble(own, p, sumOfSample(bits[i], bytes, image.number, false));
        if (bytes <= 2)
            own = withWholes(own, p, some);
    }
    return own;
}

DEVICE Wholes withQuad(Wholes some, StatisticsParams p, uint4 quad) {
    const uint words[] = {quad.x, quad.y, quad.z, quad.w};
    uint squares = 0;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        some.absSum = some.sum = addDotOfBytes(words[k], 0x01010101U, some.sum);
        squares = addDotOfBytes(words[k], words[k], squares);
    }
    some.count += 16;
    some.squares += squares;
    if (p.tallied >> TALLY_MIN != 0) {
        Pair low = asPair(0xFFFFFFFFU);
        Pair high = asPair(0);
        // A lane is ordered by its high byte.
        UNROLL
        for (int k = 0; k < 4; ++k) {
            low = pairMin3(low, asPair(words[k]), asPair(words[k] << 8));
            high = pairMax3(high, asPair(words[k]), asPair(words[k] << 8));
        }
        some.absLow = some.low = min(some.low, (int)(min(pairBits(low), pairBits(low) << 16) >> 24));
        some.high = max(some.high, (int)(max(pairBits(high), pairBits(high) << 16) >> 24));
    }
    return some;
}

/// Unsigned bytes of one channel with no mask, 16 at a time from aligned addresses. A thread's share of the
/// largest image still fits in Wholes.
DEVICE Tally tallyQuads(GLOBAL const uchar* source, StatisticsParams p) {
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
            if (isWhole[i])
                some = withQuad(some, p, quads[i]);
    }
    const Tally none = {{0}};
    return withWholes(none, p, some);
}

#define TALLY_KERNEL(name, tally, sumsDoubles)                                                               \
    KERNEL(name, STATISTICS_THREADS)(GLOBAL const uchar* source, GLOBAL const uchar* mask,                   \
                                     GLOBAL uchar* scratch, GLOBAL uchar* target, StatisticsParams p) {      \
        SHARED Sum cells[TALLY_CELLS];                                                                       \
        handOverTallies(tally, scratch, target, p, cells, sumsDoubles);                                      \
    }

TALLY_KERNEL(tallyGrayBytes, tallyQuads(source, p), false)
TALLY_KERNEL(tally8Bits, tallySamples(source, mask, p, 1), false)
TALLY_KERNEL(tally16Bits, tallySamples(source, mask, p, 2), false)
TALLY_KERNEL(tally32Bits, tallySamples(source, mask, p, 4), true)
TALLY_KERNEL(tally64Bits, tallySamples(source, mask, p, 8), true)

KERNEL(finishStatistics, STATISTICS_THREADS)(GLOBAL uchar* scratch, GLOBAL uchar* target,
                                             StatisticsParams p) {
    SHARED Sum cells[TALLY_CELLS];
    finishTallies(scratch, target, p, cells, p.sumsDoubles);
}

END_SHARED_TYPES
