#pragma once

#include "ops/corners/good_features_settings.hpp"
#include "primitives/features/feature_block.hpp"
#include "primitives/features/frames.hpp"
#include "primitives/features/point_list.hpp"

namespace cv::gpufeat::impl {

/// @param existing For the first frames, the points that new corners keep away from.
void enqueueGoodFeatures(Target target, const GoodFeaturesSettings& settings, const Frames& frames,
                         const std::vector<PointList>& existing, const FeatureBlock& results);

/// The most corners that a photograph of that size is likely to give.
double usualCornerCount(const GoodFeaturesSettings& settings, Size size);

} // namespace cv::gpufeat::impl
