#pragma once

// A warp turns the parts of its queries into their two nearest.

#include "ops/matching/kernels/cuda/tensor_scan.cuh"
#include "ops/matching/kernels/direct_sums.cl"

// Of a warp's queries together. More take longer one by one than all the rows do at once.
constexpr int maxDoubtfulParts = 24;

DEVICE Rank lowestInWarp(Rank rank) {
    const uint bits = __reduce_min_sync(~0U, bitsOfRank(rank));
    return rankOfBits(bits, __reduce_min_sync(~0U, bitsOfRank(rank) == bits ? static_cast<uint>(rank) : ~0U));
}

DEVICE TwoNearest nearestInWarp(TwoNearest own) {
    const Rank first = lowestInWarp(own.first);
    return {first, lowestInWarp(own.first == first ? own.second : own.first)};
}

/// Among each run of that many lanes.
template <int lanes>
DEVICE TwoNearest nearestInLanes(TwoNearest own) {
    UNROLL
    for (int distance = 1; distance < lanes; distance *= 2)
        own = nearestOfBoth(
            own, {__shfl_xor_sync(~0U, own.first, distance), __shfl_xor_sync(~0U, own.second, distance)});
    return own;
}

/// By one thread, which has the registers to wait for half of a row at once.
DEVICE Rank exactRank(const RowSets& sets, int query, int train, const ScanParams& p) {
    const uint4* a = quadsOfRow(sets.query, query);
    const uint4* b = quadsOfRow(sets.train, train);
    uint sum = 0;
    UNROLL_BY(16)
    for (int quad = 0; quad < sets.quads; ++quad)
        sum = addQuad(METRIC_FLOATS_L2, sum, a[quad], b[quad]);
    return rankOf(distanceOfSum(METRIC_FLOATS_L2, p.finish, sum), train);
}

/// The warp computes a part's rows, but for one.
DEVICE TwoNearest nearestInPart(const RowSets& sets, int query, int part, int skipped, const ScanParams& p) {
    TwoNearest nearest = noNeighbours();
    UNROLL_BY(1)
    for (int train = rowOfPart(sets.train.begin, part, threadIndex() % 32); train < sets.train.end;
         train += 16 * TRAIN_TILE)
        if (train != skipped)
            nearest = withRank(nearest, exactRank(sets, query, train, p));
    return nearestInWarp(nearest);
}

/// The warp computes every row for all its queries, and reads each only once. Lane i gets the result of query
/// i.
template <int warpQueries>
DEVICE TwoNearest nearestOfAllRows(int metric, const RowSets& sets, int firstQuery, const ScanParams& p) {
    TwoNearest nearest[warpQueries];
    for (TwoNearest& two : nearest)
        two = noNeighbours();
    UNROLL_BY(1)
    for (int train = sets.train.begin + threadIndex() % 32; train < sets.train.end; train += 32) {
        uint sums[warpQueries] = {};
        UNROLL_BY(8)
        for (int quad = 0; quad < sets.quads; ++quad) {
            UNROLL
            for (int i = 0; i < warpQueries; ++i)
                sums[i] = addQuad(metric, sums[i], quadsOfRow(sets.query, firstQuery + i)[quad],
                                  quadsOfRow(sets.train, train)[quad]);
        }
        UNROLL
        for (int i = 0; i < warpQueries; ++i)
            nearest[i] = withLaterRow(nearest[i], distanceOfSum(metric, p.finish, sums[i]), train);
    }
    TwoNearest own = noNeighbours();
    UNROLL
    for (int i = 0; i < warpQueries; ++i)
        if (const TwoNearest ofWarp = nearestInWarp(nearest[i]); threadIndex() % 32 == i)
            own = ofWarp;
    return own;
}

/// The same by the whole group, for floats. That is twice as fast, but overwrites the group's `parts`.
template <int warpQueries>
DEVICE TwoNearest nearestOfAllFloats(RowSets sets, TwoNearest* parts, const ScanParams& p) {
    // These kernels take no restricted pairs, and this spares them the code for those.
    sets.mask = sets.query.points = nullptr;
    auto* memory = reinterpret_cast<uint4*>(parts);
    sumDirectly(METRIC_FLOATS_L2, p.finish == FINISH_ROOT, true, sets, p, memory);
    return nearestOfAllLanes(memory, threadIndex() / 32 * warpQueries + threadIndex() % warpQueries);
}

/// The nearest among the other rows of the run that `first` won, which the scan passed over.
template <class Product>
DEVICE Rank runnerUpInRun(const Product& product, int query, Rank first) {
    constexpr int runRows = tilesAhead<Product> * TRAIN_TILE;
    const int place = indexOfRank(first) - product.train.begin;
    const int train =
        rowOfPart(product.train.begin + place / runRows * runRows, place % TRAIN_TILE / 2, rowOfLane());
    const Rank rank = rankOfBits(product.exactSum(query, train), train);
    return lowestInWarp(train < product.train.end && rank != first ? rank : NO_RANK);
}

/// For parts that hold exact sums. Lane i gets the result of the warp's query i.
template <int warpQueries, int metric, int rowBytes>
DEVICE TwoNearest settleSums(const RowSets& sets, int firstQuery, const TwoNearest* parts,
                             const ScanParams& p) {
    const WholeProduct<metric, rowBytes> product{sets.query, sets.train};
    const int lane = threadIndex() % 32;
    TwoNearest sums = noNeighbours();
    if (sets.train.begin < sets.train.end) {
        UNROLL
        for (int i = 0; i < warpQueries; ++i) {
            TwoNearest nearest = nearestInWarp(parts[i * PART_SLOTS + lane]);
            nearest.second = min(nearest.second, runnerUpInRun(product, firstQuery + i, nearest.first));
            if (lane == i)
                sums = nearest;
        }
    }
    const auto finished = [&](Rank sum) {
        return sum == NO_RANK ? NO_RANK
                              : rankOf(distanceOfSum(metric, p.finish, bitsOfRank(sum)), indexOfRank(sum));
    };
    const TwoNearest own{finished(sums.first), finished(sums.second)};
    if constexpr (metric != METRIC_BITS) {
        const bool isAmbiguous = p.finish == FINISH_ROOT && own.second != NO_RANK &&
                                 distanceOfRank(own.second) >= FIRST_AMBIGUOUS_ROOT;
        if (__any_sync(~0U, isAmbiguous))
            return nearestOfAllRows<warpQueries>(metric, sets, firstQuery, p);
    }
    return own;
}

/// The same for parts that hold lower bounds: computes every row that its bound does not rule out. Each query
/// has an equal share of the lanes, so that all wait for their rows at once. The whole group must call it.
template <int warpQueries>
DEVICE TwoNearest settleBounds(const RowSets& sets, int firstQuery, TwoNearest* groupParts,
                               const ScanParams& p) {
    constexpr int queryLanes = 32 / warpQueries;
    const int lane = threadIndex() % 32;
    const TwoNearest* ownParts = groupParts + threadIndex() / queryLanes * PART_SLOTS + lane % queryLanes;
    const auto lowestFrom = [&](Rank floor) {
        Rank lowest = NO_RANK;
        UNROLL
        for (int part = 0; part < PARTS; part += queryLanes)
            lowest = ownParts[part].first >= floor ? min(lowest, ownParts[part].first) : lowest;
        return lowest;
    };

    // The two lowest bounds give a true limit; then come the parts' other lowest that it leaves.
    Rank next = lowestFrom(0);
    float limit = distanceOfRank(nearestInLanes<queryLanes>({next, NO_RANK}).second);
    const auto isInDoubt = [&](Rank bound) { return bound != NO_RANK && distanceOfRank(bound) <= limit; };
    // If the bound does not rule out a part's second row, it does not rule out those that the scan dropped.
    const auto areTooManyInDoubt = [&] {
        int doubtful = 0;
        for (int part = 0; part < PARTS; part += queryLanes)
            doubtful += isInDoubt(ownParts[part].second);
        return __reduce_add_sync(~0U, doubtful) > maxDoubtfulParts;
    };
    TwoNearest exact = noNeighbours();
    for (int turn = 0; __any_sync(~0U, isInDoubt(next)); ++turn) {
        // After two turns the limit seldom falls much further.
        if (turn >= 2 && areTooManyInDoubt())
            break;
        if (isInDoubt(next)) {
            exact = withRank(exact, exactRank(sets, firstQuery + lane / queryLanes, indexOfRank(next), p));
            next = lowestFrom(next + 1);
        }
        const float second = distanceOfRank(nearestInLanes<queryLanes>(exact).second);
        limit = p.finish == FINISH_ROOT ? second * second : second;
    }

    if (__syncthreads_or(areTooManyInDoubt()))
        return nearestOfAllFloats<warpQueries>(sets, groupParts, p);
    UNROLL_BY(1)
    for (int part = 0; part < PARTS; part += queryLanes) {
        const TwoNearest bounds = ownParts[part];
        for (uint lanes = __ballot_sync(~0U, isInDoubt(bounds.second)); lanes != 0; lanes &= lanes - 1) {
            const int owner = __ffs(lanes) - 1;
            const TwoNearest hidden =
                nearestInPart(sets, firstQuery + owner / queryLanes, part + owner % queryLanes,
                              __shfl_sync(~0U, indexOfRank(bounds.first), owner), p);
            if (lane == owner)
                exact = nearestOfBoth(exact, hidden);
        }
    }
    exact = nearestInLanes<queryLanes>(exact);
    return {__shfl_sync(~0U, exact.first, lane * queryLanes),
            __shfl_sync(~0U, exact.second, lane * queryLanes)};
}
