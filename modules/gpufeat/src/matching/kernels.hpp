#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_MATCHING_KERNELS(X)                                                                          \
    X(packDescriptors, "pack_descriptors")                                                                   \
    X(reduceFloats, "reduce_floats")                                                                         \
    X(scanBits, "scan_products")                                                                             \
    X(scanBytes, "scan_products")                                                                            \
    X(scanFloats, "scan_products")                                                                           \
    X(scanDirectly, "scan_directly")                                                                         \
    X(mergeNeighbours, "merge_neighbours")                                                                   \
    X(selectShortLists, "select_neighbours")                                                                 \
    X(selectLongLists, "select_neighbours")                                                                  \
    X(sortNeighbours, "sort_neighbours")                                                                     \
    X(testMatches, "test_matches")                                                                           \
    X(listMatches, "list_matches")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_MATCHING_KERNELS)

// Ask Job::hasFastKernels() first.
#define GPUFEAT_FAST_MATCHING_KERNELS(X)                                                                     \
    X(gatherPieces, "")                                                                                      \
    X(searchBits256Narrow, "")                                                                               \
    X(searchBits256Wide, "")                                                                                 \
    X(searchBits512Narrow, "")                                                                               \
    X(searchBits512Wide, "")                                                                                 \
    X(searchBytes128Narrow, "")                                                                              \
    X(searchBytes128Wide, "")                                                                                \
    X(searchFloats128Narrow, "")                                                                             \
    X(searchFloats128Wide, "")                                                                               \
    X(searchFloats256Narrow, "")                                                                             \
    X(searchFloats256Wide, "")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FAST_MATCHING_KERNELS)
