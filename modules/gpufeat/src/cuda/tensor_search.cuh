#pragma once

// The two nearest neighbours in one launch, with the queries in registers: about twice as fast as a scan and
// a selection, for rows of the usual lengths. A group settles its own queries from their parts.

#include "kernels/scan_tiles.cl"

#ifdef HAS_TENSOR_CORES
#include "cuda/tensor_scan.cuh"
#endif

namespace cv::gpufeat::impl {

#ifdef HAS_TENSOR_CORES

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
DEVICE Rank exactRank(int metric, const Search& search, int query, int train, const SearchParams& p) {
    const uint4* a = quadsOfRow(search.query, query);
    const uint4* b = quadsOfRow(search.train, train);
    uint sum = 0;
    UNROLL_BY(16)
    for (int quad = 0; quad < search.quads; ++quad)
        sum = addQuad(metric, sum, a[quad], b[quad]);
    return rankOf(distanceOfSum(metric, p.finish, sum), train);
}

/// The warp computes the train rows from each lane's `firstRow` on, `step` apart, but for one.
DEVICE TwoNearest nearestByComputing(int metric, const Search& search, int query, int firstRow, int step,
                                     int skipped, const SearchParams& p) {
    TwoNearest nearest = noNeighbours();
    UNROLL_BY(1)
    for (int train = firstRow; train < search.train.end; train += step)
        if (train != skipped)
            nearest = withRank(nearest, exactRank(metric, search, query, train, p));
    return nearestInWarp(nearest);
}

/// The nearest among the other rows of the run that `first` won, which the scan passed over.
template <class Product>
DEVICE Rank runnerUpInRun(const Product& product, int query, Rank first) {
    constexpr int runRows = tilesAhead<Product> * SEARCH_TILE;
    const int place = indexOfRank(first) - product.train.begin;
    const int train =
        rowOfPart(product.train.begin + place / runRows * runRows, place % SEARCH_TILE / 2, rowOfLane());
    const Rank rank = rankOfBits(product.exactSum(query, train), train);
    return lowestInWarp(train < product.train.end && rank != first ? rank : NO_RANK);
}

/// For parts that hold exact sums. Lane i gets the result of the warp's query i.
template <int warpQueries, int metric, int rowBytes>
DEVICE TwoNearest settleSums(const Search& search, int firstQuery, const TwoNearest* parts,
                             const SearchParams& p) {
    const WholeProduct<metric, rowBytes> product{search.query, search.train};
    const int lane = threadIndex() % 32;
    TwoNearest sums = noNeighbours();
    if (search.train.begin < search.train.end) {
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
    TwoNearest own{finished(sums.first), finished(sums.second)};
    if constexpr (metric != METRIC_BITS) {
        const bool isAmbiguous = p.finish == FINISH_ROOT && own.second != NO_RANK &&
                                 distanceOfRank(own.second) >= FIRST_AMBIGUOUS_ROOT;
        for (uint lanes = __ballot_sync(~0U, isAmbiguous); lanes != 0; lanes &= lanes - 1) {
            const int i = __ffs(lanes) - 1;
            const TwoNearest computed =
                nearestByComputing(metric, search, firstQuery + i, search.train.begin + lane, 32, -1, p);
            if (lane == i)
                own = computed;
        }
    }
    return own;
}

/// The same for parts that hold lower bounds: computes every row that its bound does not rule out. Each query
/// has an equal share of the lanes, so that all wait for their rows at once.
template <int warpQueries>
DEVICE TwoNearest settleBounds(const Search& search, int firstQuery, const TwoNearest* parts,
                               const SearchParams& p) {
    constexpr int queryLanes = 32 / warpQueries;
    const int lane = threadIndex() % 32;
    const TwoNearest* ownParts = parts + lane / queryLanes * PART_SLOTS + lane % queryLanes;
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
    TwoNearest exact = noNeighbours();
    while (__any_sync(~0U, isInDoubt(next))) {
        if (isInDoubt(next)) {
            exact = withRank(exact, exactRank(METRIC_FLOATS_L2, search, firstQuery + lane / queryLanes,
                                              indexOfRank(next), p));
            next = lowestFrom(next + 1);
        }
        const float second = distanceOfRank(nearestInLanes<queryLanes>(exact).second);
        limit = p.finish == FINISH_ROOT ? second * second : second;
    }

    // A part whose second is in doubt may hide a third.
    UNROLL_BY(1)
    for (int part = 0; part < PARTS; part += queryLanes) {
        const TwoNearest bounds = ownParts[part];
        for (uint lanes = __ballot_sync(~0U, isInDoubt(bounds.second)); lanes != 0; lanes &= lanes - 1) {
            const int owner = __ffs(lanes) - 1;
            const TwoNearest hidden =
                nearestByComputing(METRIC_FLOATS_L2, search, firstQuery + owner / queryLanes,
                                   rowOfPart(search.train.begin, part + owner % queryLanes, lane),
                                   16 * SEARCH_TILE, __shfl_sync(~0U, indexOfRank(bounds.first), owner), p);
            if (lane == owner)
                exact = nearestOfBoth(exact, hidden);
        }
    }
    exact = nearestInLanes<queryLanes>(exact);
    return {__shfl_sync(~0U, exact.first, lane * queryLanes),
            __shfl_sync(~0U, exact.second, lane * queryLanes)};
}

template <int metric, int rowBytes, int queries>
DEVICE void searchInRegisters(SEARCH_ARGUMENTS) {
    constexpr int warpQueries = queries / (MATCH_THREADS / 32);
    SHARED TwoNearest ownParts[queries * PART_SLOTS];
    const Search search = shareOfGroup(SEARCH_OF_PAIR, queries, p);
    if (search.query.begin >= search.query.end)
        return;
    const int firstQuery = search.query.begin + threadIndex() / 32 * warpQueries;
    const TwoNearest* warpParts = ownParts + threadIndex() / 32 * warpQueries * PART_SLOTS;

    TwoNearest nearest;
    if (metric != METRIC_FLOATS_L2 || __syncthreads_and(areWholeHere(reduced, p))) {
        constexpr bool isReduced = metric == METRIC_FLOATS_L2;
        constexpr int wholeMetric = isReduced ? METRIC_BYTES_L2 : metric;
        constexpr int wholeBytes = isReduced ? rowBytes / 4 : rowBytes;
        const Search whole = isReduced ? inReducedForm(search, reduced, true, p) : search;
        scanTrainRows<queries>(WholeProduct<wholeMetric, wholeBytes>{whole.query, whole.train}, ownParts);
        syncGroup();
        nearest = settleSums<warpQueries, wholeMetric, wholeBytes>(whole, firstQuery, warpParts, p);
    } else if constexpr (metric == METRIC_FLOATS_L2) {
        const Search halves = inReducedForm(search, reduced, false, p);
        scanTrainRows<queries>(HalfProduct<rowBytes / 4>{halves.query, halves.train}, ownParts);
        syncGroup();
        nearest = settleBounds<warpQueries>(search, firstQuery, warpParts, p);
    }

    const int query = firstQuery + threadIndex() % 32;
    if (threadIndex() % 32 >= warpQueries || query >= search.query.end)
        return;
    if (p.splits == 1)
        storeNearest(neighbourRow(indices, distances, p.found, p.firstPair + groupZ(), query), nearest);
    else
        partsOfQuery(parts, query, p)[groupY()] = nearest;
}

#else

template <int metric, int rowBytes, int queries, class... Arguments>
DEVICE void searchInRegisters(const Arguments&... /*arguments*/) {
    __trap(); // Device::hasFastKernels() is false here
}

#endif

#define GPUFEAT_TENSOR_SEARCH(name, metric, rowBytes, queries)                                               \
    KERNEL(name, MATCH_THREADS)(SEARCH_ARGUMENTS) {                                                          \
        searchInRegisters<metric, rowBytes, queries>(queryRows, querySummaries, queryPoints, trainRows,      \
                                                     trainSummaries, trainPoints, pairs, mask, reduced,      \
                                                     parts, starts, indices, distances, counts, p);          \
    }
#define GPUFEAT_TENSOR_SEARCHES(name, metric, rowBytes)                                                      \
    GPUFEAT_TENSOR_SEARCH(name##Narrow, metric, rowBytes, NARROW_QUERIES)                                    \
    GPUFEAT_TENSOR_SEARCH(name##Wide, metric, rowBytes, WIDE_QUERIES(rowBytes))

GPUFEAT_TENSOR_SEARCHES(searchBits256, METRIC_BITS, 32)
GPUFEAT_TENSOR_SEARCHES(searchBits512, METRIC_BITS, 64)
GPUFEAT_TENSOR_SEARCHES(searchBytes128, METRIC_BYTES_L2, 128)
GPUFEAT_TENSOR_SEARCHES(searchFloats128, METRIC_FLOATS_L2, 512)
GPUFEAT_TENSOR_SEARCHES(searchFloats256, METRIC_FLOATS_L2, 1024)

#undef GPUFEAT_TENSOR_SEARCHES
#undef GPUFEAT_TENSOR_SEARCH

} // namespace cv::gpufeat::impl
