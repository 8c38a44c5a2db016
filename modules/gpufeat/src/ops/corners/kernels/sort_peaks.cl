// Sorts peaks as stock does: the strongest first, and of equal ones the later in the image. A peak's place in
// a merge is the sum of binary searches in the runs, so no values or ties make it slow.
//
// The lists hold keys. With plateaus there is no room for those, so they hold positions alone.

#include "ops/corners/kernels/peak_access.cl"
#include "primitives/group/kernels/sort.cl"

/// A response's bits above a position.
typedef Offset PeakKey;

DEVICE PeakKey peakKeyAt(GLOBAL uchar* work, PeakParams p, uint position) {
    return (PeakKey)as_uint(peakResponse(work, p, position)) << 32 | position;
}

/// With plateaus short runs would all be interleaved, which is slow to merge. Longer ones than this would
/// take local memory from the cache that the merges of other images rely on.
enum { PLATEAU_RUN = 2 * PEAK_RUN };

/// From list 0 to sorted runs in list 1.
KERNEL(sortPeakRuns, PEAK_THREADS)(GLOBAL uchar* work, PeakParams p) {
    SHARED PeakKey run[PLATEAU_RUN];
    const int count = peakTally(work, p)->peaks;
    GLOBAL const uint* list = peakList(work, p, 0);
    const int keyCount = hasPlateaus(count, p) ? 0 : count;
    for (int first = groupX() * PEAK_RUN; first < keyCount; first += peakThreadsInGrid()) {
        const int index = first + threadIndex();
        const PeakKey key = index < count ? peakKeyAt(work, p, list[index]) : 0;
        run[threadIndex()] = key;
        syncGroup();
        if (index < count)
            ((GLOBAL PeakKey*)peakList(work, p, 1))[first + countAbove(run, PEAK_RUN, key)] = key;
        syncGroup();
    }
    const int plateauRuns = (count - keyCount + PLATEAU_RUN - 1) / PLATEAU_RUN;
    for (int index = groupX(); index < plateauRuns; index += groupsInX()) {
        const int first = index * PLATEAU_RUN;
        const int length = min(count - first, (int)PLATEAU_RUN);
        for (int i = threadIndex(); i < length; i += PEAK_THREADS)
            run[i] = peakKeyAt(work, p, list[first + i]);
        syncGroup();
        sortKeys(run, length, PEAK_THREADS);
        for (int i = threadIndex(); i < length; i += PEAK_THREADS)
            peakList(work, p, 1)[first + i] = (uint)run[length - 1 - i];
        syncGroup();
    }
}

/// The part of a list that one merge joins, in runs of `length`.
typedef struct {
    uint begin;
    uint end;
    uint length;
} PeakRuns;

DEVICE PeakRuns runsAround(int index, int count, int length, bool isLast) {
    PeakRuns runs;
    runs.begin = isLast ? 0 : index & -(length * PEAK_MERGE);
    runs.end = isLast ? count : min((int)runs.begin + length * PEAK_MERGE, count);
    runs.length = length;
    return runs;
}

/// How many keys of the runs are above `key`. The time goes in waiting for loads, so `inFlight` runs are
/// searched at once.
DEVICE uint countKeysAbove(GLOBAL const PeakKey* keys, PeakRuns runs, PeakKey key, int inFlight) {
    uint above = 0;
    for (uint first = runs.begin; first < runs.end; first += inFlight * runs.length) {
        uint cursors[PEAK_MERGE];
        UNROLL
        for (int i = 0; i < inFlight; ++i)
            cursors[i] = first + i * runs.length;
        // The steps halve down to 1, and one more of 1 can reach the end of the run.
        for (uint span = runs.length; span > 0; span /= 2) {
            const uint step = max(span / 2, 1U);
            PeakKey found[PEAK_MERGE];
            UNROLL
            for (int i = 0; i < inFlight; ++i)
                found[i] = keys[min(cursors[i] + step, runs.end) - 1];
            UNROLL
            for (int i = 0; i < inFlight; ++i)
                if (found[i] > key)
                    cursors[i] += step;
        }
        UNROLL
        for (int i = 0; i < inFlight; ++i)
            above += min(cursors[i], runs.end) - min(first + i * runs.length, runs.end);
    }
    return above;
}

/// Where `key` belongs among sorted positions. Equal responses come row by row, so on a plateau that is
/// mostly at one of the ends.
DEVICE uint placeAmongPositions(GLOBAL uchar* work, PeakParams p, GLOBAL const uint* list, uint begin,
                                uint end, PeakKey key) {
    if (begin == end)
        return begin;
    const PeakKey highest = peakKeyAt(work, p, list[begin]);
    const PeakKey lowest = peakKeyAt(work, p, list[end - 1]);
    if (highest <= key || lowest > key)
        return highest <= key ? begin : end;
    const bool allTie = highest >> 32 == lowest >> 32; // which spares loading each response
    while (begin < end) {
        const uint middle = (begin + end) / 2;
        const bool isAbove = allTie ? list[middle] > (uint)key : peakKeyAt(work, p, list[middle]) > key;
        begin = isAbove ? middle + 1 : begin;
        end = isAbove ? end : middle;
    }
    return begin;
}

enum { SEGMENT_PEAKS = 64, SEGMENT_ENDS = PEAK_THREADS / SEGMENT_PEAKS + 1 };

/// The merge of a list of positions. A group's peaks are in order, so only the ends of their segments are
/// sought in whole runs, and the other peaks between the `places` of those.
DEVICE void mergePositions(GLOBAL uchar* work, PeakParams p, int from, int count, int length, bool isLast,
                           LOCAL uint* places) {
    GLOBAL const uint* list = peakList(work, p, from);
    for (int first = groupX() * PEAK_THREADS; first < count; first += peakThreadsInGrid()) {
        PeakRuns runs = runsAround(first, count, length, isLast);
        runs.length = max(length, (int)PLATEAU_RUN);
        const int runCount = (runs.end - runs.begin + runs.length - 1) / runs.length;
        const int ownRun = (first - runs.begin) / runs.length;
        const int last = min(first + PEAK_THREADS, count) - 1;
        const uint position = list[min(first + threadIndex(), last)];
        const PeakKey key = peakKeyAt(work, p, position);
        for (int i = threadIndex(); i < runCount * SEGMENT_ENDS; i += PEAK_THREADS) {
            const uint begin = runs.begin + i / SEGMENT_ENDS * runs.length;
            const uint end = i / SEGMENT_ENDS == ownRun ? begin : min(begin + runs.length, runs.end);
            const uint sought = list[min(first + i % SEGMENT_ENDS * SEGMENT_PEAKS, last)];
            places[i] = placeAmongPositions(work, p, list, begin, end, peakKeyAt(work, p, sought));
        }
        syncGroup();
        uint rank = first + threadIndex() - ownRun * runs.length;
        for (int run = 0; run < runCount; ++run) {
            LOCAL const uint* ends = places + run * SEGMENT_ENDS + threadIndex() / SEGMENT_PEAKS;
            rank +=
                placeAmongPositions(work, p, list, ends[0], ends[1], key) - (runs.begin + run * runs.length);
        }
        if (first + threadIndex() <= last)
            peakList(work, p, 1 - from)[rank] = position;
        syncGroup();
    }
}

/// The same for keys. The last merge stores positions alone, and makes the first round's claims.
DEVICE void mergeKeys(GLOBAL uchar* work, PeakParams p, int from, int count, int length, bool isLast) {
    GLOBAL const PeakKey* keys = (GLOBAL const PeakKey*)peakList(work, p, from);
    for (int index = firstPeakOfThread(); index < count; index += peakThreadsInGrid()) {
        const PeakKey key = keys[index];
        const PeakRuns runs = runsAround(index, count, length, isLast);
        int rank = index;
        if (runs.end - runs.begin > 4 * runs.length)
            rank = runs.begin + countKeysAbove(keys, runs, key, PEAK_MERGE);
        else if (runs.end - runs.begin > runs.length)
            rank = runs.begin + countKeysAbove(keys, runs, key, 4);
        if (isLast)
            peakList(work, p, 1 - from)[rank] = (uint)key;
        else
            ((GLOBAL PeakKey*)peakList(work, p, 1 - from))[rank] = key;
        if (isLast && p.cellCount > 0)
            claimCell(peakCells(work, p, 0), p, (uint)key, rank);
    }
}

/// Joins runs of `length` from list `from` into the other. The last merge joins all that are left.
TUNED_KERNEL(mergePeakRuns, PEAK_THREADS, 3)(GLOBAL uchar* work, PeakParams p, int from, int length,
                                             int isLast) {
    SHARED uint places[MOST_MERGED_RUNS * SEGMENT_ENDS];
    const int count = peakTally(work, p)->peaks;
    mergeKeys(work, p, from, hasPlateaus(count, p) ? 0 : count, length, isLast);
    mergePositions(work, p, from, hasPlateaus(count, p) ? count : 0, length, isLast, places);
}
