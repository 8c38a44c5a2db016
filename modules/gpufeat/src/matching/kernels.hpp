#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_MATCHING_KERNELS(X)                                                                          \
    X(packDescriptors, "matching/pack_descriptors")                                                          \
    X(reduceFloats, "matching/reduce_floats")                                                                \
    X(scanBits, "matching/scan_products")                                                                    \
    X(scanBytes, "matching/scan_products")                                                                   \
    X(scanFloats, "matching/scan_products")                                                                  \
    X(scanDirectly, "matching/scan_directly")                                                                \
    X(mergeNeighbours, "matching/merge_neighbours")                                                          \
    X(selectShortLists, "matching/select_neighbours")                                                        \
    X(selectLongLists, "matching/select_neighbours")                                                         \
    X(sortNeighbours, "matching/sort_neighbours")                                                            \
    X(testMatches, "matching/test_matches")                                                                  \
    X(listMatches, "matching/list_matches")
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
