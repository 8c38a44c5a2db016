#pragma once

#include "ops/sift/kernels/sift.h"
#include "ops/sift/scale_space.hpp"
#include "ops/sift/settings.hpp"
#include "primitives/features/batches.hpp"

namespace cv::gpufeat::impl {

/// Enqueues detection on any frames, and description if the results have room for descriptors.
void enqueueSift(Target target, const SiftSettings& settings, const Frames& frames,
                 const FeatureBlock& results);

// Shared with the description of supplied keypoints.
SiftParams siftParams(const SiftSettings& settings, const ScaleSpaces& spaces, const FeatureLayout& results);
void describeKeypoints(Job& job, const ScaleSpaces& spaces, const FeatureBlock& results, SiftParams params,
                       int usualCount, int imageCount);

} // namespace cv::gpufeat::impl
