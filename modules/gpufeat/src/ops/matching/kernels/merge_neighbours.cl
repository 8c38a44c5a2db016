// For at most two neighbours, when the scan's ranks are exact: the nearest two of all parts are the answer.

#include "ops/matching/kernels/row_sets.cl"

enum {
    MERGE_LANES = MATCH_THREADS / MERGE_QUERIES, // the threads that share a query
    MERGE_SLOTS = MERGE_LANES + 1,               // spreads the queries over the memory banks
    MERGE_BATCH = 8                              // parts that a thread reads before it uses any
};

KERNEL(mergeNeighbours, MATCH_THREADS)(SCAN_ARGUMENTS) {
    SHARED TwoNearest slots[MERGE_QUERIES * MERGE_SLOTS];
    const int pair = p.firstPair + groupZ();
    const int firstQuery = p.firstQuery + groupX() * MERGE_QUERIES;
    const int end =
        min(summaryOfPair(querySummaries, pairs, p.query, pair).count, p.firstQuery + p.stripQueries);
    const int own = threadIndex() / MERGE_LANES;
    const int lane = threadIndex() % MERGE_LANES;

    GLOBAL const TwoNearest* ownParts = partsOfQuery(parts, firstQuery + own, p);
    const int partCount = firstQuery + own < end ? p.partCount : 0;
    TwoNearest nearest = noNeighbours();
    for (int first = lane; first < partCount; first += MERGE_BATCH * MERGE_LANES) {
        TwoNearest batch[MERGE_BATCH];
        UNROLL
        for (int i = 0; i < MERGE_BATCH; ++i)
            batch[i] = partOrNone(ownParts, first + i * MERGE_LANES, partCount);
        UNROLL
        for (int i = 0; i < MERGE_BATCH; ++i)
            nearest = nearestOfBoth(nearest, batch[i]);
    }
    slots[own * MERGE_SLOTS + lane] = nearest;
    syncGroup();
    if (threadIndex() < MERGE_QUERIES && firstQuery + threadIndex() < end) {
        nearest = noNeighbours();
        for (int other = 0; other < min(p.partCount, (int)MERGE_LANES); ++other)
            nearest = nearestOfBoth(nearest, slots[threadIndex() * MERGE_SLOTS + other]);
        storeNearest(neighbourRow(indices, distances, p.found, pair, firstQuery + threadIndex()), nearest);
    }
}
