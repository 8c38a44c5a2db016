#pragma once

#include "ops/orb/stages.hpp"

namespace cv::gpufeat::impl {

/// Enqueues detection on any frames, and description if the results have room for descriptors.
void enqueueOrb(Target target, const OrbSettings& settings, const Frames& frames,
                const FeatureBlock& results);

/// The supplied keypoints that stock ORB would describe, in its order. Drops those whose position or angle
/// is no number or that lie outside the image, and refuses an octave that names no level.
std::vector<KeyPoint> describableKeypoints(std::vector<KeyPoint> keypoints, const Array& image,
                                           const OrbSettings& settings);

/// Enqueues the description of a list from describableKeypoints() for each frame.
void enqueueOrbDescription(Target target, OrbSettings settings, const Frames& frames,
                           const std::vector<KeyPoint>* keypoints, const FeatureBlock& results);

} // namespace cv::gpufeat::impl
