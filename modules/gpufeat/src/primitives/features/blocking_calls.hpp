#pragma once

#include "primitives/features/fetched_features.hpp"
#include "primitives/features/frames.hpp"

#include <functional>

// The calls that wait: they lend a FeatureBlock to a detector's enqueue-only core, and fetch it.

namespace cv::gpufeat::impl {

using EnqueueDetection = std::function<void(const Frames&, const FeatureBlock&)>;
using EnqueueDescription =
    std::function<void(const Frames&, const std::vector<KeyPoint>*, const FeatureBlock&)>;

/// Runs again with more room than `layout` has if that overflows. Returns the largest count, of which
/// `lastCount` is the previous call's, or 0.
int detectBlocking(Target target, const Frames& frames, FeatureLayout layout, int lastCount,
                   const EnqueueDetection& enqueue, const std::vector<FeatureOutput>& outputs);

/// `keypoints` has a list for each frame.
void describeBlocking(Target target, const Frames& frames,
                      const std::vector<std::vector<KeyPoint>>& keypoints, DescriptorFormat format,
                      const EnqueueDescription& enqueue, const std::vector<FeatureOutput>& outputs);

} // namespace cv::gpufeat::impl
