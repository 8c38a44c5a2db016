#pragma once

#include "orb/settings.hpp"

namespace cv::gpufeat::impl {

/// Fills a list with the levels of an image's pyramid. With a queue it only enqueues.
void readOrbLevels(const OrbSettings& settings, InputArray image, OutputArrayOfArrays levels,
                   const Queue* queue);

} // namespace cv::gpufeat::impl
