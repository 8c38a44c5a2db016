#pragma once

#include "features/batches.hpp"
#include "kernels/sift.h"
#include "sift/scale_space.hpp"
#include "sift/settings.hpp"

namespace cv::gpufeat::impl {

/// Enqueues detection on any frames, and description if the results have room for descriptors.
void enqueueSift(Target target, const SiftSettings& settings, const Frames& frames,
                 const FeatureBlock& results);

// Shared with the description of supplied keypoints.
SiftParams siftParams(const SiftSettings& settings, const ScaleSpaces& spaces, const FeatureLayout& results);
/// Tensor cores weigh pixels to about a thousandth. That is too coarse for a window with only a few pixels of
/// any weight: one whose sigma, in its own octave, is below this, or whose centre has no gradient.
constexpr double leastSigmaForTensorCores = 0.25;
void describeKeypoints(Job& job, const ScaleSpaces& spaces, BufferHandle results, const SiftParams& params,
                       bool usesTensorCores, int usualCount, int imageCount);

} // namespace cv::gpufeat::impl
