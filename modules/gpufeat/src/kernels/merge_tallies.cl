#pragma once

// From the tallies of threads to those of groups, and from those to the statistics. The order of the
// additions depends on the image's size alone.

#include "kernels/sums.cl"

BEGIN_SHARED_TYPES

typedef struct {
    Sum of[TALLY_KINDS];
} Tally;

enum { TALLY_CELLS = TALLY_KINDS * STATISTICS_THREADS, TALLY_LANES = 12 };

DEVICE Tally noTally(void) {
    const Tally none = {{0}};
    return none;
}

DEVICE bool isTallied(StatisticsParams p, int tally) { return p.tallied >> tally & 1; }

DEVICE Sum mergeTally(Sum a, Sum b, int tally, bool sumsDoubles) {
    if (tally >= TALLY_MIN)
        return a > b ? a : b;
    return addSums(a, b, sumsDoubles && tally != TALLY_COUNT ? SUM_DOUBLE : SUM_LONG);
}

DEVICE Offset keyOfSum(Sum value, bool isDouble) {
    return isDouble && value >> 63 ? ~value : value ^ SIGN_BIT;
}

DEVICE Double doubleOfKey(Offset key, bool isDouble) {
    return !isDouble ? doubleOfLong((Long)(key ^ SIGN_BIT)) : key >> 63 ? key ^ SIGN_BIT : ~key;
}

/// Leaves each tally of channel c in cells[tally * STATISTICS_THREADS + c].
DEVICE void mergeInGroup(Tally own, StatisticsParams p, LOCAL Sum* cells, bool sumsDoubles) {
    UNROLL
    for (int tally = 0; tally < TALLY_KINDS; ++tally)
        if (isTallied(p, tally))
            cells[tally * STATISTICS_THREADS + threadIndex()] = own.of[tally];
    syncGroup();
    const int tally = threadIndex() / TALLY_LANES;
    const int lane = threadIndex() % TALLY_LANES;
    LOCAL Sum* row = cells + tally * STATISTICS_THREADS;
    const bool merges = tally < TALLY_KINDS && isTallied(p, tally);
    Sum sum = 0;
    if (merges) {
        UNROLL
        for (int i = 0; i < STATISTICS_THREADS; i += TALLY_LANES)
            sum = mergeTally(sum, row[lane + i], tally, sumsDoubles);
        row[lane] = sum;
    }
    syncGroup();
    if (merges && lane < p.source.channels) {
        UNROLL
        for (int i = 1; i < TALLY_LANES; ++i)
            if (i * p.source.channels < TALLY_LANES)
                sum = mergeTally(sum, row[lane + i * p.source.channels], tally, sumsDoubles);
        row[lane] = sum;
    }
    syncGroup();
}

DEVICE GLOBAL Sum* talliesOfGroups(GLOBAL uchar* scratch, StatisticsParams p, int tally) {
    return (GLOBAL Sum*)(scratch + STATISTICS_COUNTER_BYTES) + tally * p.groups * p.source.channels;
}

DEVICE Double statisticOf(LOCAL const Sum* tallies, int want, bool sumsDoubles) {
    const int kind = sumsDoubles ? SUM_DOUBLE : SUM_LONG;
    if (want >= WANT_MIN) {
        const Offset key = tallies[(want - WANT_MIN + TALLY_MIN) * STATISTICS_THREADS];
        return key == 0 ? 0 : doubleOfKey(want == WANT_MIN || want == WANT_ABS_MIN ? ~key : key, sumsDoubles);
    }
    if (want <= WANT_SQR_SUM)
        return doubleOfSum(tallies[want * STATISTICS_THREADS], want == WANT_COUNT ? SUM_LONG : kind);
    const Long count = (Long)tallies[TALLY_COUNT * STATISTICS_THREADS];
    const Double divisor = doubleOfLong(count > 0 ? count : 1);
    const Double mean = doubleQuotient(doubleOfSum(tallies[TALLY_SUM * STATISTICS_THREADS], kind), divisor);
    if (want == WANT_MEAN)
        return mean;
    const Double variance = doubleDifference(
        doubleQuotient(doubleOfSum(tallies[TALLY_SQR_SUM * STATISTICS_THREADS], kind), divisor),
        doubleProduct(mean, mean));
    return variance >> 63 && !isNanDouble(variance) ? 0 : doubleRoot(variance);
}

DEVICE void writeStatistics(LOCAL const Sum* cells, GLOBAL uchar* target, StatisticsParams p,
                            bool sumsDoubles, int want, int channel) {
    if (want < WANT_KINDS && p.wanted >> want & 1 && channel < p.source.channels) {
        const int row = popcount((uint)p.wanted & ((1U << want) - 1));
        ((GLOBAL Double*)(target + p.target.offset + row * p.target.step))[channel] =
            statisticOf(cells + channel, want, sumsDoubles);
    }
}

/// Merges what all the groups stored, and writes the statistics.
DEVICE void finishTallies(GLOBAL uchar* scratch, GLOBAL uchar* target, StatisticsParams p, LOCAL Sum* cells,
                          bool sumsDoubles) {
    const int channels = p.source.channels;
    Tally own = noTally();
    for (int first = threadIndex(); first < p.groups * channels; first += 3 * STATISTICS_THREADS) {
        UNROLL
        for (int tally = 0; tally < TALLY_KINDS; ++tally) {
            GLOBAL const Sum* parts = talliesOfGroups(scratch, p, tally);
            UNROLL
            for (int k = 0; k < 3; ++k) {
                const int i = first + k * STATISTICS_THREADS;
                const Sum part = isTallied(p, tally) && i < p.groups * channels ? parts[i] : 0;
                own.of[tally] = mergeTally(own.of[tally], part, tally, sumsDoubles);
            }
        }
    }
    mergeInGroup(own, p, cells, sumsDoubles);
    writeStatistics(cells, target, p, sumsDoubles, threadIndex() / 4, threadIndex() % 4);
}

/// Stores the group's tallies. Where groups can wait, the last one then finishes the call.
DEVICE void handOverTallies(Tally own, GLOBAL uchar* scratch, GLOBAL uchar* target, StatisticsParams p,
                            LOCAL Sum* cells, bool sumsDoubles) {
    mergeInGroup(own, p, cells, sumsDoubles);
    const int tally = threadIndex() / 4;
    const int channel = threadIndex() % 4;
    if (tally < TALLY_KINDS && isTallied(p, tally) && channel < p.source.channels)
        talliesOfGroups(scratch, p, tally)[groupX() * p.source.channels + channel] =
            cells[tally * STATISTICS_THREADS + channel];
#ifdef GROUPS_CAN_WAIT
    GLOBAL uint* counter = (GLOBAL uint*)scratch;
    const bool isLast = groupX() == p.groups - 1;
    syncGroup();
    if (threadIndex() == 0 && isLast) {
        awaitCount(counter, p.groups - 1);
        *counter = 0;
    } else if (threadIndex() == 0) {
        signalCount(counter);
    }
    if (isLast) {
        syncGroup();
        finishTallies(scratch, target, p, cells, sumsDoubles);
    }
#endif
}

END_SHARED_TYPES
