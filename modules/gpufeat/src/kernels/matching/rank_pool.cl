#pragma once

// The lowest of the ranks that a group has been offered. Ranks are distinct, so the order in which they
// came does not show.
//
// Loops with barriers, here and in the callers, run at least once: PoCL's compile time doubles with each one
// that might not.

#include "kernels/matching/ranks.cl"

BEGIN_SHARED_TYPES

enum {
    POOL_RANKS = ROUND_RANKS + 2, // of room for each thread
    FEW_RANKS = 32                // are sorted faster by counting
};

typedef struct {
    LOCAL Rank* ranks;
    LOCAL uint* count;
    int threads;
    int wanted;
    Rank bar; // no higher rank is wanted
} RankPool;

DEVICE void offerRank(RankPool pool, Rank rank) {
    if (rank <= pool.bar)
        pool.ranks[atomic_inc(pool.count)] = rank;
}

/// Of the bitonic network in which every comparison ascends, so that it needs no padding.
typedef struct {
    int run;
    int stride;
} SortStep;

DEVICE int lowPlace(SortStep step, int comparison) {
    return 2 * comparison - (comparison & (step.stride - 1));
}

DEVICE int highPlace(SortStep step, int low) {
    return step.stride == step.run ? low ^ (2 * step.run - 1) : low + step.stride;
}

DEVICE SortStep nextSortStep(SortStep step) {
    step.run = step.stride == 1 ? 2 * step.run : step.run;
    step.stride = step.stride == 1 ? step.run : step.stride / 2;
    return step;
}

DEVICE void sortRanks(LOCAL Rank* ranks, int count, int threads) {
    const int few = count <= FEW_RANKS && threadIndex() < count ? count : 0;
    const Rank own = few ? ranks[threadIndex()] : 0;
    int place = 0;
    for (int other = 0; other < few; ++other)
        place += ranks[other] < own;
    syncGroup();
    if (few)
        ranks[place] = own;

    const int many = count > FEW_RANKS ? count : 0;
    SortStep step = {1, 1};
    do {
        for (int i = threadIndex(); lowPlace(step, i) < many; i += threads) {
            const int low = lowPlace(step, i);
            const int high = highPlace(step, low);
            const Rank first = ranks[low];
            const Rank second = high < many ? ranks[high] : NO_RANK;
            if (second < first) {
                ranks[low] = second;
                ranks[high] = first;
            }
        }
        syncGroup();
        step = nextSortStep(step);
    } while (step.run < many);
}

/// If more than `tolerated` ranks have been offered, sorts them and keeps those wanted. Returns the bar.
DEVICE Rank trimPool(RankPool pool, int tolerated) {
    syncGroup();
    const int count = (int)*pool.count > tolerated ? *pool.count : 0;
    sortRanks(pool.ranks, count, pool.threads);
    const bool isFull = count >= pool.wanted;
    const Rank bar = isFull ? pool.ranks[pool.wanted - 1] : pool.bar;
    if (isFull && threadIndex() == 0)
        *pool.count = pool.wanted;
    syncGroup();
    return bar;
}

/// Makes room for one more offer from each thread.
DEVICE Rank makeRoom(RankPool pool) { return trimPool(pool, (POOL_RANKS - 1) * pool.threads); }

END_SHARED_TYPES
