#pragma once

// The two nearest neighbours on tensor cores, with the same bits as searchNeighbours gives. After the scan a
// warp settles one query at a time, a lane for each part. A group that cannot settle one cheaply starts again
// the shared way.

#include "kernels/tensor_search.h"

#if __CUDA_ARCH__ >= 800
#include "cuda/tensor_scan.cuh"
#endif

namespace cv::gpufeat::impl {

#if __CUDA_ARCH__ >= 800

// From here on, unequal whole numbers can have the same float root, and then the lower index wins.
constexpr uint firstAmbiguousSquare = 1U << 22;
// Parts that a warp may compute exactly before the shared way becomes cheaper.
constexpr int maxExactParts = 40;

DEVICE Rank lowestInWarp(Rank rank) {
    const uint bits = __reduce_min_sync(~0U, bitsOfRank(rank));
    return rankOfBits(bits, __reduce_min_sync(~0U, bitsOfRank(rank) == bits ? static_cast<uint>(rank) : ~0U));
}

DEVICE TwoNearest nearestInWarp(TwoNearest own) {
    const Rank first = lowestInWarp(own.first);
    return {first, lowestInWarp(own.first == first ? own.second : own.first)};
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

/// For parts that hold exact sums. Returns whether every query of the warp was settled.
template <int queries, class Product>
DEVICE bool settleSums(const Search& search, const Product& product, const TwoNearest* parts,
                       const SearchParams& p) {
    constexpr int warpQueries = queries / (MATCH_THREADS / 32);
    const int lane = threadIndex() % 32;
    const int firstOwn = threadIndex() / 32 * warpQueries;
    TwoNearest own = noNeighbours();
    if (search.train.begin < search.train.end) {
        UNROLL
        for (int i = 0; i < warpQueries; ++i) {
            TwoNearest nearest = nearestInWarp(parts[(firstOwn + i) * PART_SLOTS + lane]);
            nearest.second =
                min(nearest.second, runnerUpInRun(product, search.query.begin + firstOwn + i, nearest.first));
            if (lane == i)
                own = nearest;
        }
    }
    const int query = search.query.begin + firstOwn + lane;
    if (lane >= warpQueries || query >= search.query.end)
        return true;
    const auto finished = [&](Rank sum) {
        return sum == NO_RANK
                   ? NO_RANK
                   : rankOf(distanceOfSum(METRIC_BITS, p.finish, bitsOfRank(sum)), indexOfRank(sum));
    };
    storeNearest(resultRow(search, query, p), {finished(own.first), finished(own.second)});
    return p.finish != FINISH_ROOT || own.second == NO_RANK || bitsOfRank(own.second) < firstAmbiguousSquare;
}

DEVICE Rank exactRank(const Search& search, int query, int train, const SearchParams& p) {
    const uint4* a = quadsOfRow(search.query, query);
    const uint4* b = quadsOfRow(search.train, train);
    uint sum = 0;
    UNROLL_BY(16)
    for (int quad = 0; quad < p.quads; ++quad)
        sum = addQuad(METRIC_FLOATS_L2, sum, a[quad], b[quad]);
    return rankOf(distanceOfSum(METRIC_FLOATS_L2, p.finish, sum), train);
}

/// For parts that hold lower bounds: computes exactly every row that its bound does not rule out.
DEVICE bool settleBounds(const Search& search, const TwoNearest* parts, const SearchParams& p) {
    const int lane = threadIndex() % 32;
    int exactParts = 0;
    for (int query = search.query.begin + threadIndex() / 32; query < search.query.end;
         query += MATCH_THREADS / 32) {
        const TwoNearest bounds = parts[(query - search.query.begin) * PART_SLOTS + lane];
        TwoNearest exact = noNeighbours();
        float limit = distanceOfRank(nearestInWarp({bounds.first, NO_RANK}).second);
        const auto isInDoubt = [&](Rank bound) { return bound != NO_RANK && distanceOfRank(bound) <= limit; };
        // The two lowest bounds give a true limit; then come the other parts' lowest that it leaves.
        bool isTried = false;
        UNROLL_BY(1)
        for (int pass = 0; pass < 2; ++pass) {
            if (!isTried && isInDoubt(bounds.first)) {
                exact.first = exactRank(search, query, indexOfRank(bounds.first), p);
                isTried = true;
            }
            const float second = distanceOfRank(nearestInWarp(exact).second);
            limit = p.finish == FINISH_ROOT ? second * second : second;
        }
        // A part whose second is in doubt may hide a third.
        uint doubtful = __ballot_sync(~0U, isInDoubt(bounds.second));
        exactParts += popcount(doubtful);
        if (exactParts > maxExactParts)
            return false;
        for (; doubtful != 0; doubtful &= doubtful - 1) {
            const int part = __ffs(doubtful) - 1;
            const int tried = __shfl_sync(~0U, indexOfRank(bounds.first), part);
            for (int train = rowOfPart(search.train.begin, part, lane); train < search.train.end;
                 train += 16 * SEARCH_TILE)
                if (train != tried)
                    exact = withRank(exact, exactRank(search, query, train, p));
        }
        exact = nearestInWarp(exact);
        if (lane == 0)
            storeNearest(resultRow(search, query, p), exact);
    }
    return true;
}

template <int queries, int metric, int rowBytes>
DEVICE bool searchWhole(const Search& search, const SearchRange& query, const SearchRange& train,
                        TwoNearest* parts, const SearchParams& p) {
    const WholeProduct<metric, rowBytes> product{query, train};
    scanTrainRows<queries>(product, parts);
    syncGroup();
    return settleSums<queries>(search, product, parts, p);
}

template <int queries, int length>
DEVICE bool searchFloats(const Search& search, const TensorSide& query, const TensorSide& train,
                         TwoNearest* parts, const SearchParams& p) {
    const auto isWhole = [](const ReducedFloats& reduced, int set) {
        return static_cast<const int*>(
            reduced.isWhole)[set * reduced.groups + threadIndex() % reduced.groups];
    };
    const Offset firstQuery = Offset{1} * search.query.set * p.query.capacity;
    const Offset firstTrain = Offset{1} * search.train.set * p.train.capacity;
    const auto within = [](SearchRange range, const void* rows, Offset firstRow, int step) {
        range.rows = static_cast<const uchar*>(rows) + firstRow * step;
        range.step = step;
        return range;
    };
    if (__syncthreads_and(isWhole(query.reduced, search.query.set) &
                          isWhole(train.reduced, search.train.set)))
        return searchWhole<queries, METRIC_BYTES_L2, length>(
            search, within(search.query, query.reduced.bytes, firstQuery, length),
            within(search.train, train.reduced.bytes, firstTrain, length), parts, p);
    scanTrainRows<queries>(
        HalfProduct<length>{within(search.query, query.reduced.halves, firstQuery, 2 * length),
                            within(search.train, train.reduced.halves, firstTrain, 2 * length),
                            static_cast<const RowTerms*>(query.reduced.terms) + firstQuery,
                            static_cast<const RowTerms*>(train.reduced.terms) + firstTrain},
        parts);
    syncGroup();
    return settleBounds(search, parts, p);
}

template <int metric, int rowBytes, int queries>
DEVICE void searchOnTensorCores(const TensorSide& query, const TensorSide& train, const int* pairs,
                                uchar* indices, uchar* distances, SearchParams p) {
    constexpr int partQuads = queries * PART_SLOTS * sizeof(TwoNearest) / QUAD_BYTES;
    SHARED uint4 memory[partQuads > SEARCH_LOCAL_QUADS ? partQuads : SEARCH_LOCAL_QUADS];
    auto* parts = reinterpret_cast<TwoNearest*>(memory);
    const auto setOf = [&](const TensorSide& side, const SideLayout& layout) {
        return wholeSet(static_cast<const uchar*>(side.rows), static_cast<const uchar*>(side.summaries),
                        nullptr, pairs, layout);
    };
    const Search search =
        shareOfGroup({setOf(query, p.query), setOf(train, p.train), nullptr, indices, distances}, queries, p);
    if (search.query.begin >= search.query.end)
        return;

    bool isSettled = true;
    if constexpr (metric == METRIC_FLOATS_L2)
        isSettled = searchFloats<queries, rowBytes / 4>(search, query, train, parts, p);
    else
        isSettled = searchWhole<queries, metric, rowBytes>(search, search.query, search.train, parts, p);
    if constexpr (metric != METRIC_BITS) {
        p.metric = metric;
        if (!__syncthreads_and(isSettled))
            searchTiles(search, false, p, memory);
    }
}

#else

template <int metric, int rowBytes, int queries, class... Arguments>
DEVICE void searchOnTensorCores(const Arguments&... /*arguments*/) {
    __trap(); // Device::hasFastKernels() is false here
}

#endif

#define GPUFEAT_TENSOR_SEARCH(name, metric, rowBytes, queries)                                               \
    KERNEL(name, MATCH_THREADS)(TensorSide query, TensorSide train, const int* pairs, uchar* indices,        \
                                uchar* distances, SearchParams p) {                                          \
        searchOnTensorCores<metric, rowBytes, queries>(query, train, pairs, indices, distances, p);          \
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
