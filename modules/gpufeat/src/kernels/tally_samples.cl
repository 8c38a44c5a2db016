// Sums and extremes of each channel.

#include "kernels/gather_wholes.cl"
#include "kernels/merge_tallies.cl"

BEGIN_SHARED_TYPES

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
    Tally own = noTally();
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
            from = maskOfSample(mask, p, at.x, top);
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

#define TALLY_KERNEL(name, tally, sumsDoubles)                                                               \
    TUNED_KERNEL(name, STATISTICS_THREADS, 5)(GLOBAL const uchar* source, GLOBAL const uchar* mask,          \
                                              GLOBAL uchar* scratch, GLOBAL uchar* target,                   \
                                              StatisticsParams p) {                                          \
        SHARED Sum cells[TALLY_CELLS];                                                                       \
        handOverTallies(tally, scratch, target, p, cells, sumsDoubles);                                      \
    }

TALLY_KERNEL(tallyGrayBytes, withWholes(noTally(), p, wholesOfQuads(source, p)), false)
TALLY_KERNEL(tallyBytes, withWholes(noTally(), p, wholesOfByteColumns(source, mask, p)), false)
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
