#pragma once

#include "ops/tracking/kernels/subpixel.h"
#include "primitives/image/device_image.hpp"

namespace cv::gpufeat::impl {

/// The caller fills in where the points are.
SubpixelParams subpixelParamsFor(const DeviceImage& image, Size halfWindow, Size zeroZone,
                                 TermCriteria criteria);

} // namespace cv::gpufeat::impl
