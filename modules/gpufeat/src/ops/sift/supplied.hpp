#pragma once

#include "ops/sift/detection.hpp"

namespace cv::gpufeat::impl {

/// Drops supplied keypoints whose position, size or angle is senseless, and refuses a packed octave that
/// names no level.
std::vector<KeyPoint> describableKeypoints(std::vector<KeyPoint> keypoints, const Array& image,
                                           const SiftSettings& settings);

/// Enqueues the description of a list from describableKeypoints() for each frame, after orienting it if the
/// settings say so.
void enqueueSiftDescription(Target target, const SiftSettings& settings, const Frames& frames,
                            const std::vector<KeyPoint>* keypoints, const FeatureBlock& results);

} // namespace cv::gpufeat::impl
