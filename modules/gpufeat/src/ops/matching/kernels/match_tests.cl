#pragma once

// The tests of a MatchFilter.

#include "ops/matching/kernels/ranks.cl"

DEVICE bool passesRatio(Rank first, Rank second, float ratio) {
    return second == NO_RANK || distanceOfRank(first) < ratio * distanceOfRank(second);
}

DEVICE bool isDistinct(Rank first, Rank second, FilterParams p) {
    return first != NO_RANK && distanceOfRank(first) <= p.maxDistance &&
           (p.ratio == 0 || passesRatio(first, second, p.ratio));
}

DEVICE bool isMutual(NeighbourRow ofTrain, int query, FilterParams p) {
    const Rank first = loadRank(ofTrain, 0);
    return indexOfRank(first) == query && (p.ratio == 0 || passesRatio(first, loadRank(ofTrain, 1), p.ratio));
}
