#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_MEAN_SHIFT_KERNELS(X)                                                                        \
    X(packStrips, "pack_strips")                                                                             \
    X(seekModesNearby, "seek_modes")                                                                         \
    X(seekModes, "seek_modes")                                                                               \
    X(startRegions, "join_modes")                                                                            \
    X(joinRuns, "join_modes")                                                                                \
    X(compareNeighbours, "merge_regions")                                                                    \
    X(joinNearest, "merge_regions")                                                                          \
    X(gatherRegions, "merge_regions")                                                                        \
    X(settleRegions, "merge_regions")                                                                        \
    X(paintRegions, "export_regions")                                                                        \
    X(numberRegions, "export_regions")                                                                       \
    X(labelRegions, "export_regions")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_MEAN_SHIFT_KERNELS)
