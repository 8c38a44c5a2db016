// A group for each query: lists its k nearest within a limit, and can count all within it.
//
// The train rows are divided into parts, and the scan has kept only the two nearest rows of each part. If
// both of them are near enough to be listed, a third row of that part may be too, so all its distances are
// computed again. The host chooses so many parts that this is rare. For floats the scan leaves only lower
// bounds on the distances, and every row that its bound does not rule out is computed exactly.

#include "ops/matching/kernels/neighbour_lists.cl"
#include "ops/matching/kernels/rank_pool.cl"

enum { PART_BATCH = 4 }; // that a thread reads between barriers

typedef struct {
    uint pooled;
    uint listed;
    uint doubtful;
    uint isInDoubt;
    uint highestBits;
    uint within;
} SelectCounts;

typedef struct {
    RowSets sets;
    GLOBAL const TwoNearest* parts;
    int partCount;
    int splitRows;
    int query;
    int metric;
    bool hasBounds;
    float firstAmbiguous; // the lowest distance at which the scan's order may not be that of the ranks
    Rank limit;
    LOCAL Rank* listed;  // the scan's ranks in this batch that are near enough
    LOCAL int* doubtful; // the first row of each part that must be computed again
    LOCAL SelectCounts* counts;
} Selection;

DEVICE void emptyPool(RankPool pool) {
    syncGroup();
    if (threadIndex() == 0)
        *pool.count = 0;
    syncGroup();
}

/// A quick upper limit on the wanted ranks. The parts are dealt into about twice as many sets as ranks are
/// wanted, and only the nearest row of each set competes.
DEVICE Rank roughBar(Selection s, RankPool pool) {
    const int groups = (2 * pool.wanted + pool.threads - 1) / pool.threads * pool.threads;
    for (int group = threadIndex(); group < groups; group += pool.threads) {
        Rank nearest = NO_RANK;
        UNROLL_BY(4)
        for (int part = group; part < s.partCount; part += groups)
            nearest = min(nearest, s.parts[part].first);
        offerRank(pool, nearest);
    }
    return trimPool(pool, 0);
}

/// Lists the scan's ranks up to `reach`, for a batch of parts. A part is doubtful if the scan may have
/// dropped a row within that reach. With `verifies`, such a part is listed whole instead of its two ranks.
DEVICE void listBatch(Selection s, int firstPart, int threads, Rank reach, bool verifies) {
    TwoNearest batch[PART_BATCH];
    UNROLL
    for (int i = 0; i < PART_BATCH; ++i)
        batch[i] = partOrNone(s.parts, firstPart + i * threads + threadIndex(), s.partCount);
    UNROLL
    for (int i = 0; i < PART_BATCH; ++i) {
        if (bitsOfRank(batch[i].first) > bitsOfRank(reach))
            continue;
        const uint part = firstPart + i * threads + threadIndex();
        const int firstRow = part / SPLIT_PARTS * s.splitRows + part % SPLIT_PARTS * 2;
        const Rank second = batch[i].second;
        const Rank lowestHidden =
            distanceOfRank(second) < s.firstAmbiguous ? second + 1 : rankOfBits(bitsOfRank(second), firstRow);
        const bool isDoubtful = second != NO_RANK && lowestHidden <= reach;
        if (isDoubtful)
            atomic_or(&s.counts->isInDoubt, 1U);
        if (isDoubtful && verifies) {
            s.doubtful[atomic_inc(&s.counts->doubtful)] = firstRow;
            continue;
        }
        if (batch[i].first <= reach)
            s.listed[atomic_inc(&s.counts->listed)] = batch[i].first;
        if (second <= reach)
            s.listed[atomic_inc(&s.counts->listed)] = second;
    }
}

/// Sorts the nearest from `lowest` on into the pool, and returns its bar. Without `verifies` it uses only the
/// rows that the scan kept.
DEVICE Rank collect(Selection s, RankPool pool, Rank lowest, bool verifies, bool counts, ScanParams p) {
    const uint partRows = s.splitRows / SPLIT_PARTS;
    uint within = 0;
    int firstPart = 0;
    do {
        if (threadIndex() == 0)
            s.counts->listed = s.counts->doubtful = 0;
        syncGroup();
        listBatch(s, firstPart, pool.threads, counts ? s.limit : pool.bar, verifies);
        syncGroup();
        const int listed = s.counts->listed;
        const int total = listed + s.counts->doubtful * partRows;
        syncGroup();
        int first = 0;
        do {
            const int item = first + threadIndex();
            Rank rank = item < listed ? s.listed[item] : NO_RANK;
            if (item < total && (item >= listed || (verifies && s.hasBounds))) {
                const uint place = item - listed;
                const int train = item < listed ? indexOfRank(rank)
                                                : s.doubtful[place / partRows] + rowAtPlace(place % partRows);
                rank = rankIfAllowed(s.metric, s.sets, s.query, train, p);
            }
            within += rank <= s.limit;
            if (rank >= lowest)
                offerRank(pool, rank);
            pool.bar = makeRoom(pool);
            first += pool.threads;
        } while (first < total);
        firstPart += PART_BATCH * pool.threads;
    } while (firstPart < s.partCount);
    if (counts && within > 0)
        atomic_add(&s.counts->within, within);
    return trimPool(pool, 0);
}

/// For a pool of lower bounds: a bar that the true ranks of its rows are within.
DEVICE Rank barOverBounds(Selection s, RankPool pool, ScanParams p) {
    const int count = s.hasBounds ? *pool.count : 0;
    for (int i = threadIndex(); i < count; i += pool.threads)
        atomic_max(&s.counts->highestBits,
                   bitsOfRank(exactRank(METRIC_FLOATS_L2, s.sets, s.query, indexOfRank(pool.ranks[i]), p)));
    syncGroup();
    if (!s.hasBounds)
        return pool.bar;
    return count < pool.wanted ? s.limit : min(s.limit, rankOfBits(s.counts->highestBits, -1));
}

DEVICE void fillRow(NeighbourRow row, Selection s, RankPool pool, bool counts, ScanParams p) {
    Rank lowest = 0;
    bool verifies = counts;
    pool.wanted = clamp(row.k, 1, ROUND_RANKS * pool.threads);
    pool.bar = s.limit;
    Selection estimated = s;
    estimated.partCount = verifies ? 0 : s.partCount;
    pool.bar = roughBar(estimated, pool);

    // The first round is tried without verifying, which mostly proves needless and else gives a tight bar.
    int done = 0;
    do {
        emptyPool(pool);
        pool.bar = collect(s, pool, lowest, verifies, counts && done == 0, p);
        Selection tried = s;
        tried.hasBounds = s.hasBounds && !verifies;
        const bool isSettled = verifies || !(s.hasBounds || s.counts->isInDoubt);
        pool.bar = barOverBounds(tried, pool, p);
        verifies = true;
        if (isSettled) {
            const int found = *pool.count;
            for (int i = threadIndex(); i < min(pool.wanted, row.k); i += pool.threads)
                storeRank(row, done + i, i < found ? pool.ranks[i] : NO_RANK);
            s.partCount = found < pool.wanted ? 0 : s.partCount;
            lowest = pool.bar + 1;
            done += pool.wanted;
            pool.wanted = min(row.k - done, pool.wanted);
            pool.bar = s.limit;
        }
    } while (done < row.k);
}

/// `memory` has SELECT_RANKS for each thread.
DEVICE void selectNeighbours(int threads, RowSets sets, GLOBAL const uchar* reduced, GLOBAL TwoNearest* parts,
                             ScanParams p, GLOBAL const Offset* starts, GLOBAL uchar* indices,
                             GLOBAL uchar* distances, GLOBAL uchar* counts, LOCAL Rank* memory,
                             LOCAL SelectCounts* sharedCounts) {
    const int query = p.firstQuery + groupX();
    const bool exists = query < sets.query.end;
    NeighbourRow row = listOfQuery(query, starts, indices, distances, p);
    row.k = exists ? row.k : 0;

    const bool isWhole = reduced && ((GLOBAL const ReducedHeader*)guarded(reduced))->isWhole;
    Selection s;
    s.sets = isWhole ? inReducedForm(sets, reduced, true, p) : sets;
    s.parts = partsOfQuery(parts, query, p);
    s.partCount = exists ? p.partCount : 0;
    s.splitRows = splitRowsOf(sets.train, p);
    s.query = query;
    s.metric = isWhole ? METRIC_BYTES_L2 : p.metric;
    s.hasBounds = reduced && !isWhole;
    const float firstAmbiguousRoot = s.metric == METRIC_BYTES_L2 ? FIRST_AMBIGUOUS_ROOT : 0.0f;
    s.firstAmbiguous = p.finish == FINISH_ROOT || s.hasBounds ? firstAmbiguousRoot : INFINITY;
    s.limit = highestRankWithin(p.maxDistance);
    s.listed = memory + POOL_RANKS * threads;
    s.doubtful = (LOCAL int*)(s.listed + 2 * PART_BATCH * threads);
    s.counts = sharedCounts;
    if (threadIndex() == 0)
        s.counts->pooled = s.counts->isInDoubt = s.counts->highestBits = s.counts->within = 0;
    syncGroup();
    const RankPool pool = {memory, &s.counts->pooled, threads, 0, 0};
    fillRow(row, s, pool, counts != 0, p);
    if (counts && threadIndex() == 0)
        *(GLOBAL int*)(counts + rowOffset(p.counts, 0, query)) = s.counts->within;
}

enum { SELECT_RANKS = POOL_RANKS + 2 * PART_BATCH + PART_BATCH / 2 };

#define SELECT_KERNEL(name, threads, resident)                                                               \
    TUNED_KERNEL(name, threads, resident)(SCAN_ARGUMENTS) {                                                  \
        SHARED Rank memory[SELECT_RANKS * (threads)];                                                        \
        SHARED SelectCounts sharedCounts;                                                                    \
        const RowSets sets = SETS_OF_PAIR;                                                                   \
        selectNeighbours(threads, sets, reduced, parts, p, starts, indices, distances, counts, memory,       \
                         &sharedCounts);                                                                     \
    }
SELECT_KERNEL(selectShortLists, SHORT_LIST_THREADS, 32)
SELECT_KERNEL(selectLongLists, LONG_LIST_THREADS, 8)
#undef SELECT_KERNEL
