#pragma once

#include "ops/orb/settings.hpp"

namespace cv::gpufeat::impl {

/// Fills a list with the levels of an image's pyramid.
void readOrbLevels(const OrbSettings& settings, InputArray image, OutputArrayOfArrays levels);

} // namespace cv::gpufeat::impl
