#pragma once

// From the tallies of threads to those of groups, and from those to the statistics. The order of the
// additions depends on the image's size and the call's arguments, never on the device or on timing.

#include "ops/arithmetic/kernels/statistics.h"
#include "primitives/numbers/kernels/sums.cl"

typedef struct {
    Sum of[TALLY_KINDS];
} Tally;

// A group's tally is stored with these bits flipped, so that it is never 0 and so announces itself: no fence
// and no counter is needed. No tally can equal these bits: as a double or as a key they are a signalling NaN,
// and as a whole number they are below every possible sum.
#define UNSEEN_TALLY 0xFFF0000000000001UL

// NVIDIA's OpenCL does not bring a subgroup together again after a branch with a volatile access, not even at
// a barrier.
#ifdef HAS_DEVICE_FENCE
typedef volatile Sum StoredTally;
#else
typedef Sum StoredTally;
#endif

DEVICE bool isTallied(StatisticsParams p, int tally) { return p.tallied >> tally & 1; }

DEVICE Sum mergeTally(Sum a, Sum b, int tally, bool sumsDoubles) {
    if (tally >= TALLY_MIN)
        return a > b ? a : b;
    return addSums(a, b, sumsDoubles && tally != TALLY_COUNT ? SUM_DOUBLE : SUM_LONG);
}

/// It branches once on the kind of tally, not for each part, because the rest of the group waits for it.
DEVICE Sum mergeParts(Sum sum, const Sum* parts, int count, int tally, bool sumsDoubles) {
    if (tally >= TALLY_MIN) {
        UNROLL
        for (int i = 0; i < count; ++i)
            sum = mergeTally(sum, parts[i], TALLY_MIN, false);
    } else if (sumsDoubles && tally != TALLY_COUNT) {
        UNROLL
        for (int i = 0; i < count; ++i)
            sum = mergeTally(sum, parts[i], TALLY_SUM, true);
    } else {
        UNROLL
        for (int i = 0; i < count; ++i)
            sum = mergeTally(sum, parts[i], TALLY_SUM, false);
    }
    return sum;
}

DEVICE Offset keyOfDouble(Double value) { return value >> 63 ? ~value : value ^ SIGN_BIT; }

/// Thread t brings channel t modulo the channels. Leaves channel c in cells[tally * STATISTICS_THREADS + c].
DEVICE void mergeInGroup(Tally own, StatisticsParams p, LOCAL Sum* cells) {
    UNROLL
    for (int tally = 0; tally < TALLY_KINDS; ++tally)
        if (isTallied(p, tally))
            cells[tally * STATISTICS_THREADS + threadIndex()] = own.of[tally];
    syncGroup();
    const int tally = threadIndex() / TALLY_LANES;
    const int lane = threadIndex() % TALLY_LANES;
    LOCAL Sum* row = cells + tally * STATISTICS_THREADS;
    Sum parts[LANE_SETS];
    if (isTallied(p, tally)) {
        UNROLL
        for (int i = 0; i < LANE_SETS; ++i)
            parts[i] = row[lane + i * TALLY_LANES];
        row[lane] = mergeParts(parts[0], parts + 1, LANE_SETS - 1, tally, p.sumsDoubles);
    }
    syncGroup();
    if (isTallied(p, tally) && lane < p.source.channels) {
        UNROLL
        for (int i = 0; i < TALLY_LANES; ++i)
            parts[i] = i * p.source.channels < TALLY_LANES ? row[lane + i * p.source.channels] : 0;
        row[lane] = mergeParts(parts[0], parts + 1, TALLY_LANES - 1, tally, p.sumsDoubles);
    }
    syncGroup();
}

DEVICE Double extremeOf(LOCAL const Sum* tallies, int tally) {
    const Offset stored = tallies[tally * STATISTICS_THREADS];
    const Offset key = tally == TALLY_MAX ? stored : ~stored;
    return stored == 0 ? 0 : key >> 63 ? key ^ SIGN_BIT : ~key;
}

DEVICE Double statisticOf(LOCAL const Sum* tallies, int want, StatisticsParams p) {
    if (p.source.number == NUMBER_UNSIGNED)
        want = want == WANT_ABS_SUM ? WANT_SUM : want == WANT_ABS_MIN ? WANT_MIN : want;
    if (want == WANT_ABS_MAX)
        return max(extremeOf(tallies, TALLY_MIN) & ~SIGN_BIT, extremeOf(tallies, TALLY_MAX) & ~SIGN_BIT);
    if (want >= WANT_MIN)
        return extremeOf(tallies, want - WANT_MIN + TALLY_MIN);
    const int kind = p.sumsDoubles ? SUM_DOUBLE : SUM_LONG;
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

/// Each group's, in their order.
DEVICE GLOBAL StoredTally* storedTallies(GLOBAL Sum* ofGroups, int tally, int channel) {
    return ofGroups + (channel * TALLY_KINDS + tally) * STATISTICS_MAX_GROUPS;
}

/// A thread's share of what all the groups store, as it arrives; it clears those places again. Sets of lanes
/// take turns at the tallies.
DEVICE Tally collectTallies(GLOBAL Sum* ofGroups, StatisticsParams p, int channel) {
    enum { AT_ONCE = 11 };
    const uint kinds = popcount((uint)p.tallied);
    const uint set = threadIndex() / TALLY_LANES;
    uint later = p.tallied;
    UNROLL_BY(1)
    for (uint i = 0; i < set % kinds; ++i)
        later &= later - 1;
    const int tally = popcount((later - 1) & ~later);
    const int stride = (LANE_SETS - 1 - set % kinds + kinds) / kinds * TALLY_LANES;
    GLOBAL StoredTally* stored = storedTallies(ofGroups, tally, channel);
    Sum sum = 0;
    for (int first = set / kinds * TALLY_LANES + threadIndex() % TALLY_LANES; first < p.groups;
         first += AT_ONCE * stride) {
        Sum parts[AT_ONCE];
        for (bool isLate = true; isLate;) {
            isLate = false;
            UNROLL
            for (int i = 0; i < AT_ONCE; ++i) {
                parts[i] = first + i * stride < p.groups ? stored[first + i * stride] : UNSEEN_TALLY;
#ifdef HAS_DEVICE_FENCE
                isLate |= parts[i] == 0;
#endif
            }
        }
        UNROLL
        for (int i = 0; i < AT_ONCE; ++i) {
            parts[i] ^= UNSEEN_TALLY;
            if (first + i * stride < p.groups)
                stored[first + i * stride] = 0;
        }
        sum = mergeParts(sum, parts, AT_ONCE, tally, p.sumsDoubles);
    }
    Tally own;
    UNROLL
    for (int i = 0; i < TALLY_KINDS; ++i)
        own.of[i] = i == tally ? sum : 0;
    return own;
}

DEVICE void finishChannel(GLOBAL Sum* ofGroups, GLOBAL uchar* target, StatisticsParams p, LOCAL Sum* cells,
                          int channel) {
    p.source.channels = 1;
    mergeInGroup(collectTallies(ofGroups, p, channel), p, cells);
    const int want = threadIndex();
    if (want < WANT_KINDS && p.wanted >> want & 1) {
        const int row = popcount((uint)p.wanted & ((1U << want) - 1));
        ((GLOBAL Double*)(target + p.target.offset + row * p.target.step))[channel] =
            statisticOf(cells, want, p);
    }
}

/// Stores the group's tallies. Where groups can wait, the last ones then finish a channel each. They
/// also wait for each other, which is safe as any multiprocessor has room for four.
DEVICE void handOverTallies(Tally own, GLOBAL Sum* ofGroups, GLOBAL uchar* target, StatisticsParams p,
                            LOCAL Sum* cells) {
    mergeInGroup(own, p, cells);
    const int tally = threadIndex() / 4;
    const int channel = threadIndex() % 4;
    if (tally < TALLY_KINDS && isTallied(p, tally) && channel < p.source.channels)
        storedTallies(ofGroups, tally, channel)[groupX()] =
            cells[tally * STATISTICS_THREADS + channel] ^ UNSEEN_TALLY;
#ifdef HAS_DEVICE_FENCE
    if (groupX() >= p.groups - p.source.channels) {
        syncGroup();
        finishChannel(ofGroups, target, p, cells, p.groups - 1 - groupX());
    }
#endif
}
