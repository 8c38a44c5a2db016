#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_SCALE_SPACE_KERNELS(X)                                                                       \
    X(blurLevels, "sift/blur_levels")                                                                        \
    X(blurAnyLevels, "sift/blur_any_levels")                                                                 \
    X(exportLevel, "sift/export_level")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_SCALE_SPACE_KERNELS)

// Ask Job::hasFastKernels() and Device::mostLocalBytes() first.
#define GPUFEAT_FAST_SCALE_SPACE_KERNELS(X) X(blurFusedLevels, "")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FAST_SCALE_SPACE_KERNELS)

#define GPUFEAT_SIFT_KERNELS(X)                                                                              \
    X(refineExtrema, "sift/refine_extrema")                                                                  \
    X(orientExtrema, "sift/orient_extrema")                                                                  \
    X(listUprightExtrema, "sift/orient_extrema")                                                             \
    X(relistDenseKeypoints, "sift/relist_dense_keypoints")                                                   \
    X(orientKeypoints, "sift/orient_keypoints")                                                              \
    X(tallyKeypoints, "sift/tally_keypoints")                                                                \
    X(bandKeypoints, "sift/band_keypoints")                                                                  \
    X(placeKeypoints, "sift/place_keypoints") X(describeKeypoints, "sift/describe_keypoints")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_SIFT_KERNELS)
