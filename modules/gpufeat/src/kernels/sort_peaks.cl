// Sorts peaks as stock does: the strongest first, and of equal ones the later in the image. A peak's place in
// a merge is the sum of binary searches in the runs, so the time does not depend on the values or on ties.

#include "kernels/peak_access.cl"

BEGIN_SHARED_TYPES

/// A response's bits above a position.
typedef Offset PeakKey;

DEVICE PeakKey peakKeyAt(GLOBAL uchar* work, PeakParams p, uint position) {
    return (PeakKey)as_uint(peakResponse(work, p, position)) << 32 | position;
}

/// Otherwise the lists hold positions alone. Only plateaus of equal responses have so many peaks.
DEVICE bool listsHoldKeys(int count, PeakParams p) { return count <= p.listWords / 2; }

DEVICE PeakKey loadPeakKey(GLOBAL uchar* work, PeakParams p, GLOBAL const uint* list, uint index,
                           bool holdsKeys) {
    return holdsKeys ? ((GLOBAL const PeakKey*)list)[index] : peakKeyAt(work, p, list[index]);
}

DEVICE void storePeakKey(GLOBAL uint* list, uint index, PeakKey key, bool holdsKeys) {
    if (holdsKeys)
        ((GLOBAL PeakKey*)list)[index] = key;
    else
        list[index] = (uint)key;
}

/// From list 0 to sorted runs in list 1.
KERNEL(sortPeakRuns, PEAK_THREADS)(GLOBAL uchar* work, PeakParams p) {
    enum { EACH = PEAK_RUN / PEAK_THREADS };
    SHARED PeakKey run[PEAK_RUN];
    const int count = peakTally(work, p)->peaks;
    for (int first = groupX() * PEAK_RUN; first < count; first += groupsInX() * PEAK_RUN) {
        PeakKey keys[EACH];
        int places[EACH];
        UNROLL
        for (int i = 0; i < EACH; ++i) {
            places[i] = i * PEAK_THREADS + threadIndex();
            const PeakKey key = peakKeyAt(work, p, peakList(work, p, 0)[min(first + places[i], count - 1)]);
            keys[i] = first + places[i] < count ? key : (PeakKey)places[i]; // distinct, and below any peak's
        }
        for (int length = 1; length < PEAK_RUN; length *= 2) {
            UNROLL
            for (int i = 0; i < EACH; ++i)
                run[places[i]] = keys[i];
            syncGroup();
            int others[EACH];
            UNROLL
            for (int i = 0; i < EACH; ++i)
                others[i] = (places[i] & -length) ^ length;
            for (int step = length / 2; step > 0; step /= 2) {
                UNROLL
                for (int i = 0; i < EACH; ++i)
                    others[i] += run[others[i] + step - 1] > keys[i] ? step : 0;
            }
            UNROLL
            for (int i = 0; i < EACH; ++i)
                places[i] = (places[i] & ~length) + (others[i] & (length - 1)) + (run[others[i]] > keys[i]);
            syncGroup();
        }
        UNROLL
        for (int i = 0; i < EACH; ++i)
            if (first + places[i] < count)
                storePeakKey(peakList(work, p, 1), first + places[i], keys[i], listsHoldKeys(count, p));
    }
}

/// How many keys from `begin` to `end`, which are in runs of `length`, are above `key`.
DEVICE uint countKeysAbove(GLOBAL uchar* work, PeakParams p, GLOBAL const uint* list, uint begin, uint end,
                           uint length, PeakKey key, bool holdsKeys) {
    enum { IN_FLIGHT = 4 };
    uint above = 0;
    for (uint first = begin; first < end; first += IN_FLIGHT * length) {
        uint cursors[IN_FLIGHT];
        UNROLL
        for (int i = 0; i < IN_FLIGHT; ++i)
            cursors[i] = first + i * length;
        // The steps halve down to 1, and one more of 1 can reach the end of the run.
        for (uint span = length; span > 0; span /= 2) {
            const uint step = max(span / 2, 1U);
            UNROLL
            for (int i = 0; i < IN_FLIGHT; ++i) {
                const uint probe = cursors[i] + step - 1;
                const PeakKey found = loadPeakKey(work, p, list, min(probe, end - 1), holdsKeys);
                cursors[i] += probe < end && found > key ? step : 0;
            }
        }
        UNROLL
        for (int i = 0; i < IN_FLIGHT; ++i)
            above += cursors[i] - (first + i * length);
    }
    return above;
}

/// Joins runs of `length` from list `from` into the other. The last merge joins all that are left, stores
/// positions alone, and makes the first round's claims.
KERNEL(mergePeakRuns, PEAK_THREADS)(GLOBAL uchar* work, PeakParams p, int from, int length, int isLast) {
    const int count = peakTally(work, p)->peaks;
    const bool holdsKeys = listsHoldKeys(count, p);
    GLOBAL const uint* list = peakList(work, p, from);
    for (int index = firstPeakOfThread(); index < count; index += peakThreadsInGrid()) {
        const PeakKey key = loadPeakKey(work, p, list, index, holdsKeys);
        const int begin = isLast ? 0 : index & -(length * PEAK_MERGE);
        const int end = isLast ? count : min(begin + length * PEAK_MERGE, count);
        int rank = index;
        if (end - begin > length)
            rank = begin + (holdsKeys ? countKeysAbove(work, p, list, begin, end, length, key, true)
                                      : countKeysAbove(work, p, list, begin, end, length, key, false));
        storePeakKey(peakList(work, p, 1 - from), rank, key, holdsKeys && !isLast);
        if (isLast && p.cellCount > 0)
            claimCell(claimsOnCells(work, p, 0), p, (uint)key, rank);
    }
}

END_SHARED_TYPES
