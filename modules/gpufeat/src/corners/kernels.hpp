#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_CORNER_RESPONSE_KERNELS(X)                                                                   \
    X(respondBytes2, "respond_small_block")                                                                  \
    X(respondBytes3, "respond_small_block")                                                                  \
    X(respondFloats2, "respond_small_block")                                                                 \
    X(respondFloats3, "respond_small_block")                                                                 \
    X(respondWith3Taps, "respond_any_block")                                                                 \
    X(respondWith5Taps, "respond_any_block")                                                                 \
    X(respondWith7Taps, "respond_any_block")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_CORNER_RESPONSE_KERNELS)

#define GPUFEAT_GOOD_FEATURES_KERNELS(X)                                                                     \
    X(maskNearPoints, "mask_near_points")                                                                    \
    X(findStrongestResponse, "find_peaks")                                                                   \
    X(listPeaks, "find_peaks")                                                                               \
    X(sortPeakRuns, "sort_peaks")                                                                            \
    X(mergePeakRuns, "sort_peaks")                                                                           \
    X(challengeLeaders, "thin_peaks")                                                                        \
    X(dropBeatenPeaks, "thin_peaks")                                                                         \
    X(finishChoice, "finish_choice")                                                                         \
    X(writePeaks, "write_peaks")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_GOOD_FEATURES_KERNELS)
