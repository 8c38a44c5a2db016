// Joins what the splits of the train rows found for each query.

#include "kernels/ranks.cl"

BEGIN_SHARED_TYPES

// Lists that a thread reads before it uses any, so that the reads overlap.
enum { MERGE_BATCH = 8 };

KERNEL(mergeNeighbours, MATCH_THREADS)(GLOBAL const uchar* querySummaries, GLOBAL const int* pairs,
                                       GLOBAL uchar* splitLists, GLOBAL uchar* indices,
                                       GLOBAL uchar* distances, MergeParams p) {
    SHARED TwoNearest slots[MERGE_QUERIES * QUERY_SLOTS];
    const int pair = groupY();
    const int own = threadIndex() % MERGE_QUERIES;
    const int lane = threadIndex() / MERGE_QUERIES;
    const int query = groupX() * MERGE_QUERIES + own;
    const bool isQuery = query < summaryOfPair(querySummaries, pairs, p.query, pair).count;

    TwoNearest nearest = noNeighbours();
    const int splits = isQuery ? p.splits : 0;
    for (int first = lane; first < splits; first += MERGE_BATCH * QUERY_LANES) {
        TwoNearest batch[MERGE_BATCH];
        UNROLL
        for (int i = 0; i < MERGE_BATCH; ++i) {
            const int split = first + i * QUERY_LANES;
            const NeighbourRow row =
                neighbourRow(splitLists, splitLists, p.splitLists, pair * splits + split, query);
            batch[i].first = split < splits ? loadRank(row, 0) : NO_RANK;
            batch[i].second = split < splits ? loadRank(row, 1) : NO_RANK;
        }
        UNROLL
        for (int i = 0; i < MERGE_BATCH; ++i)
            nearest = withRank(withRank(nearest, batch[i].first), batch[i].second);
    }
    slots[own * QUERY_SLOTS + lane] = nearest;
    syncGroup();
    if (isQuery && lane == 0)
        storeNearest(neighbourRow(indices, distances, p.merged, pair, query),
                     nearestOfLanes(slots + own * QUERY_SLOTS));
}

END_SHARED_TYPES
