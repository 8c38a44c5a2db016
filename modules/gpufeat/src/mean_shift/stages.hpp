#pragma once

#include "mean_shift/settings.hpp"
#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// An 8-bit image on a job's device.
struct ColourImage {
    DeviceRows rows;
    Size size;
    int channels;
};

// The second output of the first, and either of the second, may be null.
void enqueueModes(Job& job, const MeanShiftSettings& settings, const ColourImage& image, DeviceRows colours,
                  DeviceRows positions);
void enqueueSegmentation(Job& job, const MeanShiftSettings& settings, const ColourImage& image,
                         DeviceRows colours, DeviceRows labels);

} // namespace cv::gpufeat::impl
