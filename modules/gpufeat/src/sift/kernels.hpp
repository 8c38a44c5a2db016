#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_SCALE_SPACE_KERNELS(X)                                                                       \
    X(blurLevels, "blur_levels")                                                                             \
    X(blurAnyLevels, "blur_any_levels")                                                                      \
    X(exportLevel, "export_level")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_SCALE_SPACE_KERNELS)

// Ask Job::hasFastKernels() and Device::mostLocalBytes() first.
#define GPUFEAT_FAST_SCALE_SPACE_KERNELS(X) X(blurFusedLevels, "")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FAST_SCALE_SPACE_KERNELS)

#define GPUFEAT_SIFT_KERNELS(X)                                                                              \
    X(refineExtrema, "refine_extrema")                                                                       \
    X(orientExtrema, "orient_extrema")                                                                       \
    X(listUprightExtrema, "orient_extrema")                                                                  \
    X(orientKeypoints, "orient_keypoints")                                                                   \
    X(tallyKeypoints, "tally_keypoints")                                                                     \
    X(bandKeypoints, "band_keypoints")                                                                       \
    X(placeKeypoints, "place_keypoints") X(describeKeypoints, "describe_keypoints")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_SIFT_KERNELS)
