#pragma once

#include "ops/fast/settings.hpp"
#include "primitives/features/feature_block.hpp"
#include "primitives/features/frames.hpp"

namespace cv::gpufeat::impl {

/// Refuses an image beyond what the kernels' 32-bit offsets reach.
void checkFastLimits(Size size);
/// No image of that size has more, and this is at least 1.
int mostFastCorners(const FastSettings& settings, Size size);

void enqueueFast(Target target, const FastSettings& settings, const Frames& frames,
                 const FeatureBlock& results);

} // namespace cv::gpufeat::impl
