#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_CORNER_RESPONSE_KERNELS(X)                                                                   \
    X(respondBytes2, "corners/respond_small_block")                                                          \
    X(respondBytes3, "corners/respond_small_block")                                                          \
    X(respondFloats2, "corners/respond_small_block")                                                         \
    X(respondFloats3, "corners/respond_small_block")                                                         \
    X(respondWith3Taps, "corners/respond_any_block")                                                         \
    X(respondWith5Taps, "corners/respond_any_block")                                                         \
    X(respondWith7Taps, "corners/respond_any_block")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_CORNER_RESPONSE_KERNELS)

#define GPUFEAT_GOOD_FEATURES_KERNELS(X)                                                                     \
    X(maskNearPoints, "corners/mask_near_points")                                                            \
    X(findStrongestResponse, "corners/find_peaks")                                                           \
    X(listPeaks, "corners/find_peaks")                                                                       \
    X(sortPeakRuns, "corners/sort_peaks")                                                                    \
    X(mergePeakRuns, "corners/sort_peaks")                                                                   \
    X(challengeLeaders, "corners/thin_peaks")                                                                \
    X(dropBeatenPeaks, "corners/thin_peaks")                                                                 \
    X(finishChoice, "corners/finish_choice")                                                                 \
    X(writePeaks, "corners/write_peaks")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_GOOD_FEATURES_KERNELS)
