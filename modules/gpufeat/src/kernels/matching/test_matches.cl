// A thread for each query: strikes out a nearest neighbour that fails a test. Each group counts the rest.

#include "kernels/matching/ranks.cl"

BEGIN_SHARED_TYPES

DEVICE bool isDistinct(Rank first, Rank second, FilterParams p) {
    const float distance = distanceOfRank(first);
    return first != NO_RANK && distance <= p.maxDistance &&
           (p.ratio == 0 || second == NO_RANK || distance < p.ratio * distanceOfRank(second));
}

/// `backward` holds each train row's nearest query, or is null to skip the mutual check.
KERNEL(testMatches, MATCH_THREADS)(GLOBAL const uchar* querySummaries, GLOBAL const int* pairs,
                                   GLOBAL uchar* forward, GLOBAL uchar* backward, GLOBAL int* groupCounts,
                                   FilterParams p) {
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
             neighbourRow(backward, backward, p.backward, pair, indexOfRank(first)).indices[0] == query))
            atomic_inc(&passed);
        else
            storeRank(row, 0, NO_RANK);
    }
    syncGroup();
    if (threadIndex() == 0)
        groupCounts[(Offset)pair * groupsInX() + groupX()] = passed;
}

END_SHARED_TYPES
