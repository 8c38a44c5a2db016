// Sorts peaks as stock does: the strongest first, and of equal ones the later in the image. A peak's place in
// a merge is the sum of binary searches in the runs, so the time does not depend on the values or on ties.

#include "ops/corners/kernels/peak_access.cl"
#include "primitives/group/kernels/sort.cl"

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
    SHARED PeakKey run[PEAK_RUN];
    const int count = peakTally(work, p)->peaks;
    for (int first = groupX() * PEAK_RUN; first < count; first += peakThreadsInGrid()) {
        const int index = first + threadIndex();
        const PeakKey key = index < count ? peakKeyAt(work, p, peakList(work, p, 0)[index]) : 0;
        run[threadIndex()] = key;
        syncGroup();
        if (index < count)
            storePeakKey(peakList(work, p, 1), first + countAbove(run, PEAK_RUN, key), key,
                         listsHoldKeys(count, p));
        syncGroup();
    }
}

/// How many keys from `begin` to `end`, which are in runs of `length`, are above `key`. The time goes
/// in waiting for loads, so `inFlight` runs are searched at once.
DEVICE uint countKeysAbove(GLOBAL uchar* work, PeakParams p, GLOBAL const uint* list, uint begin, uint end,
                           uint length, PeakKey key, bool holdsKeys, int inFlight) {
    uint above = 0;
    for (uint first = begin; first < end; first += inFlight * length) {
        uint cursors[PEAK_MERGE];
        UNROLL
        for (int i = 0; i < inFlight; ++i)
            cursors[i] = first + i * length;
        // The steps halve down to 1, and one more of 1 can reach the end of the run.
        for (uint span = length; span > 0; span /= 2) {
            const uint step = max(span / 2, 1U);
            PeakKey found[PEAK_MERGE];
            UNROLL
            for (int i = 0; i < inFlight; ++i)
                found[i] = loadPeakKey(work, p, list, min(cursors[i] + step, end) - 1, holdsKeys);
            UNROLL
            for (int i = 0; i < inFlight; ++i)
                if (found[i] > key)
                    cursors[i] += step;
        }
        UNROLL
        for (int i = 0; i < inFlight; ++i)
            above += min(cursors[i], end) - min(first + i * length, end);
    }
    return above;
}

/// Joins runs of `length` from list `from` into the other. The last merge joins all that are left, stores
/// positions alone, and makes the first round's claims.
TUNED_KERNEL(mergePeakRuns, PEAK_THREADS, 3)(GLOBAL uchar* work, PeakParams p, int from, int length,
                                             int isLast) {
    const int count = peakTally(work, p)->peaks;
    const bool holdsKeys = listsHoldKeys(count, p);
    GLOBAL const uint* list = peakList(work, p, from);
    for (int index = firstPeakOfThread(); index < count; index += peakThreadsInGrid()) {
        const PeakKey key = loadPeakKey(work, p, list, index, holdsKeys);
        const int begin = isLast ? 0 : index & -(length * PEAK_MERGE);
        const int end = isLast ? count : min(begin + length * PEAK_MERGE, count);
        int rank = index;
        if (!holdsKeys)
            rank = begin + countKeysAbove(work, p, list, begin, end, length, key, false, 4);
        else if (end - begin > 4 * length)
            rank = begin + countKeysAbove(work, p, list, begin, end, length, key, true, PEAK_MERGE);
        else if (end - begin > length)
            rank = begin + countKeysAbove(work, p, list, begin, end, length, key, true, 4);
        storePeakKey(peakList(work, p, 1 - from), rank, key, holdsKeys && !isLast);
        if (isLast && p.cellCount > 0)
            claimCell(peakCells(work, p, 0), p, (uint)key, rank);
    }
}
