#pragma once

#include "fast/settings.hpp"
#include "features/feature_block.hpp"
#include "features/frames.hpp"

namespace cv::gpufeat::impl {

/// Refuses an image beyond what the kernels' 32-bit offsets reach.
void checkFastLimits(Size size);

void enqueueFast(Target target, const FastSettings& settings, const Frames& frames,
                 const FeatureBlock& results);

} // namespace cv::gpufeat::impl
