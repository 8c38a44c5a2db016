// With the grid of testMatches: lists the neighbours that passed, in the order of their queries.

#include "ops/matching/kernels/ranks.cl"
#include "primitives/group/kernels/scan.cl"

KERNEL(listMatches, MATCH_THREADS)(GLOBAL const Summaries* querySummaries,
                                   GLOBAL const Summaries* trainSummaries, GLOBAL const int* pairs,
                                   GLOBAL IndexRows* forward, GLOBAL const int* groupCounts,
                                   GLOBAL uchar* results, FilterParams p) {
    SHARED int scratch[MATCH_THREADS];
    SHARED uint inEarlierGroups;
    if (threadIndex() == 0)
        inEarlierGroups = 0;
    syncGroup();
    const int pair = groupY();
    const int query = groupX() * MATCH_THREADS + threadIndex();
    const ListSummary queries = summaryOfPair(querySummaries, pairs, p.query, pair);
    const Rank rank =
        query < queries.count ? loadRank(neighbourRow(forward, forward, p.forward, pair, query), 0) : NO_RANK;
    for (int group = threadIndex(); group < groupX(); group += MATCH_THREADS)
        atomic_add(&inEarlierGroups, (uint)groupCounts[(Offset)pair * groupsInX() + group]);
    const int kept = rank != NO_RANK;
    const int inGroup = groupExclusiveSum(kept, scratch);
    const int place = inEarlierGroups + inGroup;

    GLOBAL ListSummary* result = (GLOBAL ListSummary*)(results + pair * p.resultStride);
    if (kept) {
        const MatchRow match = {query, indexOfRank(rank), 0, distanceOfRank(rank)};
        ((GLOBAL MatchRow*)(result + 1))[place] = match;
    }
    if (query == groupsInX() * MATCH_THREADS - 1) {
        const int trainStatus = summaryOfPair(trainSummaries, pairs, p.train, pair).status;
        const ListSummary summary = {place + kept, max(queries.status, trainStatus), place + kept,
                                     p.query.capacity};
        *result = summary;
    }
}
