#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_MEAN_SHIFT_KERNELS(X)                                                                        \
    X(packStrips, "mean_shift/pack_strips")                                                                  \
    X(seekModesNearby, "mean_shift/seek_modes")                                                              \
    X(seekModes, "mean_shift/seek_modes")                                                                    \
    X(startRegions, "mean_shift/join_modes")                                                                 \
    X(joinRuns, "mean_shift/join_modes")                                                                     \
    X(compareNeighbours, "mean_shift/merge_regions")                                                         \
    X(joinNearest, "mean_shift/merge_regions")                                                               \
    X(gatherRegions, "mean_shift/merge_regions")                                                             \
    X(settleRegions, "mean_shift/merge_regions")                                                             \
    X(paintRegions, "mean_shift/export_regions")                                                             \
    X(numberRegions, "mean_shift/export_regions")                                                            \
    X(labelRegions, "mean_shift/export_regions")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_MEAN_SHIFT_KERNELS)
