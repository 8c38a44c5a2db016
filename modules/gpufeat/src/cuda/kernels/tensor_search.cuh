#pragma once

// The two nearest neighbours in one launch, with the queries in registers: about twice as fast as a scan and
// a selection, for rows of the usual lengths. A group settles its own queries from their parts.

#include "kernels/matching/scan_tiles.cl"

#ifdef HAS_TENSOR_CORES
#include "cuda/kernels/tensor_settle.cuh"
#endif

namespace cv::gpufeat::impl {

#ifdef HAS_TENSOR_CORES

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
