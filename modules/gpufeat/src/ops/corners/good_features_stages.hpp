#pragma once

#include "ops/corners/existing_points.hpp"
#include "ops/corners/good_features_settings.hpp"
#include "primitives/features/feature_block.hpp"
#include "primitives/features/frames.hpp"

namespace cv::gpufeat::impl {

/// With existing points there is one frame.
void enqueueGoodFeatures(Target target, const GoodFeaturesSettings& settings, const Frames& frames,
                         const ExistingPoints& existing, const FeatureBlock& results);

/// The most corners that a photograph of that size is likely to give.
double usualCornerCount(const GoodFeaturesSettings& settings, Size size);

} // namespace cv::gpufeat::impl
