#pragma once

#include "ops/warp/projector.hpp"

namespace cv::gpufeat::impl {

/// The part of the surface that an image covers. Refuses a size or a region beyond the limits.
/// @param name What the caller knows the size as, for messages.
Rect regionOf(const Projector& projector, Size imageSize, const char* name);

} // namespace cv::gpufeat::impl
