#pragma once

// The two nearest neighbours in one launch, with the queries in registers: about twice as fast as a scan and
// a selection, for rows of the usual lengths. A group settles its own queries from their parts.

#include "ops/matching/kernels/scan_tiles.cl"

#ifdef HAS_TENSOR_CORES
#include "ops/matching/kernels/cuda/tensor_settle.cuh"
#endif

#ifdef HAS_TENSOR_CORES

template <int metric, bool takesBitsAsBytes, int rowBytes, int queries>
DEVICE void nearestTwoInRegisters(SCAN_ARGUMENTS) {
    constexpr int warpQueries = queries / (MATCH_THREADS / 32);
    constexpr int slots = queries * PART_SLOTS;
    SHARED TwoNearest ownParts[metric == METRIC_FLOATS_L2 && slots < DIRECT_QUADS ? DIRECT_QUADS : slots];
    const RowSets sets = shareOfGroup(SETS_OF_PAIR, queries, p);
    if (sets.query.begin >= sets.query.end)
        return;
    const int firstQuery = sets.query.begin + threadIndex() / 32 * warpQueries;
    const TwoNearest* warpParts = ownParts + threadIndex() / 32 * warpQueries * PART_SLOTS;

    TwoNearest nearest;
    if (metric != METRIC_FLOATS_L2 || __syncthreads_and(areWholeHere(reduced, p))) {
        constexpr bool isReduced = metric == METRIC_FLOATS_L2;
        constexpr int wholeMetric = isReduced ? METRIC_BYTES_L2 : metric;
        constexpr int wholeBytes = isReduced ? rowBytes / 4 : rowBytes;
        const RowSets whole = isReduced ? inReducedForm(sets, reduced, true, p) : sets;
        scanTrainRows<queries>(
            WholeProduct<wholeMetric, wholeBytes, takesBitsAsBytes>{whole.query, whole.train}, ownParts);
        syncGroup();
        nearest = settleSums<warpQueries, wholeMetric, wholeBytes>(whole, firstQuery, warpParts, p);
    } else if constexpr (metric == METRIC_FLOATS_L2) {
        const RowSets fp16 = inReducedForm(sets, reduced, false, p);
        scanTrainRows<queries>(Fp16Product<rowBytes / 4>{fp16.query, fp16.train}, ownParts);
        syncGroup();
        nearest = settleBounds<warpQueries>(sets, firstQuery, ownParts, p);
    }

    const int query = firstQuery + threadIndex() % 32;
    if (threadIndex() % 32 >= warpQueries || query >= sets.query.end)
        return;
    if (p.splits == 1)
        storeNearest(neighbourRow(indices, distances, p.found, p.firstPair + groupZ(), query), nearest);
    else
        partsOfQuery(parts, query, p)[groupY()] = nearest;
}

#else

template <int metric, bool takesBitsAsBytes, int rowBytes, int queries, class... Arguments>
DEVICE void nearestTwoInRegisters(const Arguments&... /*arguments*/) {
    __trap(); // Device::hasCudaKernels() is false here
}

#endif

#define NEAREST_TWO_KERNEL(name, metric, takesBitsAsBytes, rowBytes, queries)                                \
    KERNEL(name, MATCH_THREADS)(SCAN_ARGUMENTS) {                                                            \
        nearestTwoInRegisters<metric, takesBitsAsBytes, rowBytes, queries>(                                  \
            queryRows, querySummaries, queryPoints, trainRows, trainSummaries, trainPoints, pairs, mask,     \
            reduced, parts, starts, indices, distances, counts, p);                                          \
    }
#define NEAREST_TWO_KERNELS(name, metric, takesBitsAsBytes, rowBytes)                                        \
    NEAREST_TWO_KERNEL(name##Narrow, metric, takesBitsAsBytes, rowBytes, NARROW_QUERIES)                     \
    NEAREST_TWO_KERNEL(name##Wide, metric, takesBitsAsBytes, rowBytes,                                       \
                       WIDE_QUERIES(rowBytes, takesBitsAsBytes))

NEAREST_TWO_KERNELS(nearestBits256, METRIC_BITS, false, 32)
NEAREST_TWO_KERNELS(nearestBits512, METRIC_BITS, false, 64)
NEAREST_TWO_KERNELS(nearestBits256AsBytes, METRIC_BITS, true, 32)
NEAREST_TWO_KERNELS(nearestBits512AsBytes, METRIC_BITS, true, 64)
NEAREST_TWO_KERNELS(nearestBytes128, METRIC_BYTES_L2, false, 128)
NEAREST_TWO_KERNELS(nearestFloats128, METRIC_FLOATS_L2, false, 512)
NEAREST_TWO_KERNELS(nearestFloats256, METRIC_FLOATS_L2, false, 1024)

#undef NEAREST_TWO_KERNELS
#undef NEAREST_TWO_KERNEL
