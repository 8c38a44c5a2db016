#pragma once

// Sums and extremes of each channel. A thread goes down columns of aligned words, and gathers for each sample
// in the word apart. Its columns are such that each of those slots stays with one channel.

#include "ops/arithmetic/kernels/tally_rows.cl"
#include "primitives/numbers/kernels/bytes.cl"

enum { MOST_SLOTS = 4, TRADE_PITCH = STATISTICS_THREADS + 4 };

DEVICE int slotsInWord(int bytes) { return bytes < 4 ? 4 / bytes : 1; }

/// The samples before a row's first in its first word.
DEVICE int slotsBeforeRows(StatisticsParams p, int bytes) {
    return bytes < 4 ? (uint)(p.source.rows.offset + groupX() % ROW_PHASES * p.source.rows.step) % 4 / bytes
                     : 0;
}

DEVICE Offset partOfWord(GLOBAL const uchar* word, int bytes) {
    uint bits = 0;
    UNROLL
    for (int i = 0; i < 3; ++i)
        bits |= (i < bytes ? word[i] : 0U) << 8 * i;
    return bits;
}

/// The bits of a word's samples that are in the row.
DEVICE uint bitsInRow(StatisticsParams p, int x, int bytes) {
    const int bytesPast = max((x - p.source.samples) * bytes + 4, 0);
    return bytes >= 4 ? ~0U : ~0U << 8 * bytes * max(-x, 0) & ~0U >> 8 * bytesPast;
}

DEVICE uint pixelOfSample(StatisticsParams p, int x) {
    const uint sample = clamp(x, 0, p.source.samples - 1);
    return p.source.channels == 3 ? sample / 3 : sample >> p.source.channels / 2;
}

/// Loads `rows` rows of the group's phase, from `bottom` upwards. `x` is the word's first sample.
DEVICE void loadColumn(Column* column, int length, GLOBAL const uchar* source, StatisticsParams p, int x,
                       int bottom, int rows, int bytes) {
    const Samples image = p.source;
    GLOBAL const uchar* lowest =
        source + (image.rows.offset + (uint)bottom * image.rows.step + (Long)(x * bytes));
    GLOBAL const uchar* from = lowest;
    UNROLL
    for (int i = 1; i < length; ++i) {
        from = opaqueGlobal(from - ROW_PHASES * image.rows.step);
        column->words[i] = i < rows ? bitsAt(from, max(bytes, 4)) : 0;
    }
    UNROLL
    for (int i = 0; i < length; ++i)
        column->kept[i] = i < rows ? ~0U : 0;
    column->counts = rows * 0x01010101U;
    // Only this word can pass the end of the buffer.
    const int bytesLeft = (image.samples - x) * bytes;
    column->words[0] =
        bytes < 4 && bytesLeft < 4 ? partOfWord(lowest, bytesLeft) : bitsAt(lowest, max(bytes, 4));
}

DEVICE void applyMask(Column* column, int length, GLOBAL const uchar* mask, StatisticsParams p, int x,
                      int bottom, int rows, int bytes) {
    // A word of several samples picks their pixels from two aligned words of the mask.
    const uint pixel = pixelOfSample(p, x);
    const Offset first = p.mask.offset + (uint)bottom * p.mask.step + pixel;
    const uint skipped = bytes < 4 ? first % 4 : 0;
    GLOBAL const uchar* from = mask + (first - skipped);
    uint places = 0;
    uint lowestRow = 0; // which must not be read past its end
    UNROLL
    for (int slot = 0; slot < slotsInWord(bytes); ++slot) {
        const uint place = skipped + pixelOfSample(p, x + slot) - pixel;
        places |= place * (bytes == 2 ? 0x11 : 1) << 4 * bytes * slot;
        lowestRow |= from[place] * (bytes == 2 ? 0x101U : 1U) << 8 * bytes * slot;
    }
    column->counts = 0;
    UNROLL
    for (int i = 0; i < length; ++i, from = opaqueGlobal(from - ROW_PHASES * p.mask.step)) {
        const uint low = i == 0 ? lowestRow : i < rows ? (uint)bitsAt(from, bytes < 4 ? 4 : 1) : 0;
        const uint high = i > 0 && i < rows && places & 0x4000 ? (uint)bitsAt(from + 4, 4) : 0;
        column->kept[i] = bytes < 4 ? nonzeroBytes(i == 0 ? low : pickBytes(low, high, places))
                          : low     ? ~0U
                                    : 0;
        column->counts += column->kept[i] & 0x01010101U;
        column->words[i] &= bytes == 8 ? (Offset)(Long)(int)column->kept[i] : column->kept[i];
    }
}

/// Bytes of one channel share a slot.
DEVICE void gatherColumn(Gathered* slots, const Column* column, int length, uint inRow, StatisticsParams p,
                         int bytes, int number) {
    const int channels = p.source.channels;
    const uint firstLanes = channels == 1   ? ~0U
                            : channels == 2 ? 0x00FF00FFU
                            : channels == 3 ? 0xFF0000FFU
                                            : 0xFFU;
    UNROLL
    for (int slot = 0; slot < slotsInWord(bytes); ++slot)
        if (bytes == 1 && slot < channels)
            slots[slot] = gatherBytes(slots[slot], column, length, firstLanes << 8 * slot & inRow, p, number);
        else if (bytes > 1 && inRow >> 16 * slot & 1)
            slots[slot] = gatherWider(slots[slot], column, length, slot, p, bytes, number);
}

DEVICE void gatherColumns(Gathered* slots, GLOBAL const uchar* source, GLOBAL const uchar* mask,
                          StatisticsParams p, int bytes, int number, bool hasMask) {
    const int length = ROWS_AT_ONCE(bytes, hasMask);
    const int phase = groupX() % ROW_PHASES;
    const int rowsOfPhase = (uint)(p.source.height + ROW_PHASES - 1 - phase) / ROW_PHASES;
    const uint threads = (uint)p.groups / ROW_PHASES * STATISTICS_THREADS;
    for (uint task = (uint)groupX() / ROW_PHASES * STATISTICS_THREADS + threadIndex();; task += threads) {
        const int top = task / p.columns * length;
        const int rows = min(rowsOfPhase - top, length);
        if (rows <= 0)
            break;
        const int x = (int)(task % p.columns) * slotsInWord(bytes) - slotsBeforeRows(p, bytes);
        if (x >= p.source.samples)
            continue;
        const int bottom = (top + rows - 1) * ROW_PHASES + phase;
        Column column;
        loadColumn(&column, length, source, p, x, bottom, rows, bytes);
        if (hasMask)
            applyMask(&column, length, mask, p, x, bottom, rows, bytes);
        gatherColumn(slots, &column, length, bitsInRow(p, x, bytes), p, bytes, number);
    }
}

/// The group trades slots, so that thread t has only channel t modulo the channels. `cells` is free again
/// after the next barrier.
DEVICE Tally tallyOfOneChannel(const Gathered* slots, StatisticsParams p, LOCAL Sum* cells, int bytes,
                               int number) {
    const int count = slotsInWord(bytes);
    const uint first = threadIndex() + slotsBeforeRows(p, bytes);
    Tally own;
    UNROLL
    for (int tally = 0; tally < TALLY_KINDS; ++tally) {
        own.of[tally] = count == 1 && isTallied(p, tally) ? tallyOf(slots[0], tally, bytes, number) : 0;
        if (count == 1)
            continue;
        LOCAL Sum* traded = cells + tally % 2 * MOST_SLOTS * TRADE_PITCH;
        if (isTallied(p, tally)) {
            UNROLL
            for (int slot = 0; slot < count; ++slot)
                traded[slot * TRADE_PITCH + threadIndex()] = tallyOf(slots[slot], tally, bytes, number);
        }
        syncGroup();
        if (isTallied(p, tally)) {
            UNROLL
            for (int i = 0; i < count; ++i)
                own.of[tally] =
                    mergeTally(own.of[tally],
                               traded[first % count * TRADE_PITCH +
                                      (first / count + i * STATISTICS_THREADS / count) % STATISTICS_THREADS],
                               tally, false);
        }
    }
    return own;
}

DEVICE void tallySamples(GLOBAL const uchar* source, GLOBAL const uchar* mask, GLOBAL Sum* ofGroups,
                         GLOBAL uchar* target, StatisticsParams p, LOCAL Sum* cells, int bytes, int number) {
    p.source.number = number;
    p.sumsDoubles = bytes > 2;
    Gathered slots[MOST_SLOTS];
    UNROLL
    for (int slot = 0; slot < slotsInWord(bytes); ++slot)
        slots[slot] = nothingGathered();
    if (p.mask.step > 0)
        gatherColumns(slots, source, mask, p, bytes, number, true);
    else
        gatherColumns(slots, source, mask, p, bytes, number, false);
    const Tally own = tallyOfOneChannel(slots, p, cells, bytes, number);
    syncGroup();
    handOverTallies(own, ofGroups, target, p, cells);
}

// Its uses are spread over several files, as OpenCL compiles all of a file on its first call. Signed
// bytes need more registers than the rest.
#define TALLY_KERNEL(name, bytes, number)                                                                    \
    TUNED_KERNEL(name, STATISTICS_THREADS, bytes == 1 && number == NUMBER_SIGNED ? 2 : 4)(                   \
        GLOBAL const uchar* source, GLOBAL const uchar* mask, GLOBAL Sum* ofGroups, GLOBAL uchar* target,    \
        StatisticsParams p) {                                                                                \
        SHARED Sum cells[2 * MOST_SLOTS * TRADE_PITCH];                                                      \
        tallySamples(source, mask, ofGroups, target, p, cells, bytes, number);                               \
    }

KERNEL(finishStatistics, STATISTICS_THREADS)(GLOBAL Sum* ofGroups, GLOBAL uchar* target, StatisticsParams p) {
    SHARED Sum cells[TALLY_KINDS * STATISTICS_THREADS];
    finishChannel(ofGroups, target, p, cells, groupX());
}
