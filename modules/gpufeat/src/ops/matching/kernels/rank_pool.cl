#pragma once

// The lowest of the ranks that a group has been offered. Ranks are distinct, so the order in which they
// came does not show.
//
// Loops with barriers, here and in the callers, run at least once: PoCL's compile time doubles with each one
// that might not.

#include "ops/matching/kernels/ranks.cl"
#include "primitives/group/kernels/sort.cl"

enum { POOL_RANKS = ROUND_RANKS + 2 }; // of room for each thread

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

/// If more than `tolerated` ranks have been offered, sorts them and keeps those wanted. Returns the bar.
DEVICE Rank trimPool(RankPool pool, int tolerated) {
    syncGroup();
    const int count = (int)*pool.count > tolerated ? *pool.count : 0;
    sortKeys(pool.ranks, count, pool.threads);
    const bool isFull = count >= pool.wanted;
    const Rank bar = isFull ? pool.ranks[pool.wanted - 1] : pool.bar;
    if (isFull && threadIndex() == 0)
        *pool.count = pool.wanted;
    syncGroup();
    return bar;
}

/// Makes room for one more offer from each thread.
DEVICE Rank makeRoom(RankPool pool) { return trimPool(pool, (POOL_RANKS - 1) * pool.threads); }
