// A thread for each query: strikes out a nearest neighbour that fails a test. Each group counts the rest.

#include "ops/matching/kernels/match_tests.cl"

/// `backward` holds each train row's nearest queries, or is null to skip the mutual check.
KERNEL(testMatches, MATCH_THREADS)(GLOBAL const Summaries* querySummaries, GLOBAL const int* pairs,
                                   GLOBAL IndexRows* forward, GLOBAL IndexRows* backward,
                                   GLOBAL int* groupCounts, FilterParams p) {
    SHARED uint passed;
    if (threadIndex() == 0)
        passed = 0;
    syncGroup();
    const int pair = groupY();
    const int query = groupX() * MATCH_THREADS + threadIndex();
    if (query < summaryOfPair(querySummaries, pairs, p.query, pair).count) {
        const NeighbourRow row = neighbourRow(forward, forward, p.forward, pair, query);
        const Rank first = loadRank(row, 0);
        if (isDistinct(first, loadRank(row, 1), p) &&
            (!backward ||
             isMutual(neighbourRow(backward, backward, p.backward, pair, indexOfRank(first)), query, p)))
            atomic_inc(&passed);
        else
            storeRank(row, 0, NO_RANK);
    }
    syncGroup();
    if (threadIndex() == 0)
        groupCounts[(Offset)pair * groupsInX() + groupX()] = passed;
}
