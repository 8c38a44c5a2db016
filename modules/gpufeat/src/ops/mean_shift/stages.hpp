#pragma once

#include "ops/mean_shift/settings.hpp"
#include "primitives/image/device_image.hpp"

namespace cv::gpufeat::impl {

// The second output of the first, and either of the second, may be null.
void enqueueModes(Job& job, const MeanShiftSettings& settings, const DeviceImage& image, DeviceRows colours,
                  DeviceRows positions);
void enqueueSegmentation(Job& job, const MeanShiftSettings& settings, const DeviceImage& image,
                         DeviceRows colours, DeviceRows labels);

} // namespace cv::gpufeat::impl
