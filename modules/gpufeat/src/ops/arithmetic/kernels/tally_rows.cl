#pragma once

// What a thread gathers from its words of several rows. `length`, `bytes` and `number` are constants.

#include "ops/arithmetic/kernels/merge_tallies.cl"
#include "primitives/numbers/kernels/ordered_keys.cl"

typedef struct {
    Offset words[TALLIED_ROWS]; // with 0 for a sample that does not count
    uint kept[TALLIED_ROWS];    // the bits of those that do; all or none for a double
    uint counts;                // in each byte, the rows in which it is kept
} Column;

/// A Tally in the cheapest arithmetic that its samples allow. A thread's sums of bytes fit 32 bits; their
/// squares can need all of them.
typedef struct {
    uint count;
    Sum sums[TALLY_MIN];
    // Of samples up to 32 bits: the lowest and highest keyOfSample, and the lowest sizeOfSample.
    uint low;
    uint high;
    uint absLow;
    Offset ofDoubles[TALLY_KINDS - TALLY_MIN];
} Gathered;

DEVICE Gathered nothingGathered(void) {
    const Gathered none = {0, {0}, ~0U, 0, ~0U, {0}};
    return none;
}

DEVICE uint signOfSample(int bytes) { return 1U << (8 * min(bytes, 4) - 1); }
DEVICE uint allOfSample(int bytes) { return 2 * signOfSample(bytes) - 1; }

/// A key that sorts as the sample does.
DEVICE uint keyOfSample(uint bits, int bytes, int number) {
    return number == NUMBER_FLOAT ? orderedKey(as_float(bits))
                                  : bits ^ (number == NUMBER_SIGNED ? signOfSample(bytes) : 0);
}

/// The absolute value: a float's bits, or an unsigned number.
DEVICE uint sizeOfSample(uint bits, int bytes, int number) {
    const int value = bytes == 4 ? (int)bits : wholeSample(bits, bytes, number);
    return number == NUMBER_FLOAT ? bits & ~signOfSample(4) : value < 0 ? 0U - (uint)value : (uint)value;
}

/// The lowest of the bytes that are kept, and of those in earlier calls, are the high bytes of the lanes.
DEVICE Pair lowestBytes(Pair low, uint word, uint kept) {
    return pairMin3(low, asPair(word | ~kept), asPair((word | ~kept) << 8));
}

DEVICE uint lowestByte(Pair low) { return min(pairBits(low), pairBits(low) << 16) >> 24; }

/// Of each word, the bytes that are 255 in `lanes`.
DEVICE Gathered gatherBytes(Gathered own, const Column* column, int length, uint lanes, StatisticsParams p,
                            int number) {
    const uint signs = number == NUMBER_SIGNED ? 0x80808080U : 0;
    const uint ones = lanes & 0x01010101U;
    uint sizes[TALLIED_ROWS];
    UNROLL
    for (int i = 0; i < length; ++i)
        sizes[i] = signs ? bytesApart((uint)column->words[i] ^ signs, signs) : (uint)column->words[i];
    own.count = addDotOfBytes(column->counts, ones, own.count);
    if (isTallied(p, TALLY_SUM)) {
        UNROLL
        for (int i = 0; i < length; ++i)
            own.sums[TALLY_SUM] =
                addDotOfBytes((uint)column->words[i] ^ signs, ones, (uint)own.sums[TALLY_SUM]) -
                dotOfBytes(signs, ones);
    }
    if (signs && isTallied(p, TALLY_ABS_SUM)) {
        UNROLL
        for (int i = 0; i < length; ++i)
            own.sums[TALLY_ABS_SUM] = addDotOfBytes(sizes[i], ones, (uint)own.sums[TALLY_ABS_SUM]);
    }
    if (isTallied(p, TALLY_SQR_SUM)) {
        UNROLL
        for (int i = 0; i < length; ++i)
            own.sums[TALLY_SQR_SUM] =
                addDotOfBytes(sizes[i], sizes[i] & lanes, (uint)own.sums[TALLY_SQR_SUM]);
    }
    if (p.tallied >> TALLY_MIN == 0)
        return own;
    Pair low = asPair(~0U);
    Pair notHigh = low;
    Pair absLow = low;
    UNROLL
    for (int i = 0; i < length; ++i) {
        low = lowestBytes(low, (uint)column->words[i] ^ signs, column->kept[i] & lanes);
        notHigh = lowestBytes(notHigh, ~((uint)column->words[i] ^ signs), column->kept[i] & lanes);
        absLow = lowestBytes(absLow, sizes[i], column->kept[i] & lanes);
    }
    own.low = min(own.low, lowestByte(low));
    own.high = max(own.high, 255 - lowestByte(notHigh));
    own.absLow = signs ? min(own.absLow, lowestByte(absLow)) : own.absLow;
    return own;
}

DEVICE Offset sampleInColumn(const Column* column, int row, int slot, int bytes) {
    return bytes == 8 ? column->words[row]
                      : (uint)column->words[row] >> 8 * bytes * slot & allOfSample(bytes);
}

DEVICE Sum addColumn(Sum sum, const Column* column, int length, int slot, int tally, int bytes, int number) {
    // So few samples of 16 bits add up in 32.
    const int kind = bytes > 2 ? SUM_DOUBLE : tally == TALLY_SQR_SUM ? SUM_LONG : SUM_WORD;
    Sum some = 0;
    UNROLL
    for (int i = 0; i < length; ++i) {
        const Offset bits = sampleInColumn(column, i, slot, bytes);
        Sum term = sumOfSample(bits, bytes, number, tally == TALLY_SQR_SUM);
        if (tally == TALLY_ABS_SUM)
            term = bytes > 2 ? term & ~SIGN_BIT : sizeOfSample((uint)bits, bytes, number);
        some = addSums(some, term, kind);
    }
    return kind == SUM_WORD ? sum + (Long)(int)some : addSums(sum, some, kind);
}

DEVICE Gathered withExtremes(Gathered own, Offset bits, int bytes, int number) {
    if (bytes == 8 && !isNanDouble(bits)) {
        const Offset keys[] = {~keyOfDouble(bits), keyOfDouble(bits), ~keyOfDouble(bits & ~SIGN_BIT)};
        UNROLL
        for (int i = 0; i < TALLY_KINDS - TALLY_MIN; ++i)
            own.ofDoubles[i] = max(own.ofDoubles[i], keys[i]);
    } else if (bytes < 8 && (number != NUMBER_FLOAT || !isnan(as_float((uint)bits)))) {
        own.low = min(own.low, keyOfSample((uint)bits, bytes, number));
        own.high = max(own.high, keyOfSample((uint)bits, bytes, number));
        if (number != NUMBER_UNSIGNED)
            own.absLow = min(own.absLow, sizeOfSample((uint)bits, bytes, number));
    }
    return own;
}

/// Of each word, the sample in that slot.
DEVICE Gathered gatherWider(Gathered own, const Column* column, int length, int slot, StatisticsParams p,
                            int bytes, int number) {
    UNROLL
    for (int tally = TALLY_SUM; tally < TALLY_MIN; ++tally)
        if (isTallied(p, tally) && (tally != TALLY_ABS_SUM || number != NUMBER_UNSIGNED))
            own.sums[tally] = addColumn(own.sums[tally], column, length, slot, tally, bytes, number);
    own.count += column->counts >> 16 * slot & 255;
    if (p.tallied >> TALLY_MIN != 0) {
        UNROLL
        for (int i = 0; i < length; ++i)
            if (column->kept[i] >> 16 * slot & 1)
                own = withExtremes(own, sampleInColumn(column, i, slot, bytes), bytes, number);
    }
    return own;
}

DEVICE Sum tallyOf(Gathered own, int tally, int bytes, int number) {
    if (tally < TALLY_MIN)
        return tally == TALLY_COUNT               ? own.count
               : bytes == 1 && tally == TALLY_SUM ? (Sum)(Long)(int)own.sums[tally]
                                                  : own.sums[tally];
    if (bytes == 8)
        return own.ofDoubles[tally - TALLY_MIN];
    const uint key = tally == TALLY_MIN ? own.low : tally == TALLY_MAX ? own.high : own.absLow;
    const Double value =
        number == NUMBER_FLOAT
            ? doubleOfFloat(tally == TALLY_ABS_MIN ? as_float(key) : valueOfKey(key))
            : doubleOfLong((Long)key -
                           (number == NUMBER_SIGNED && tally != TALLY_ABS_MIN ? signOfSample(bytes) : 0));
    return own.low > own.high ? 0 : tally == TALLY_MAX ? keyOfDouble(value) : ~keyOfDouble(value);
}
