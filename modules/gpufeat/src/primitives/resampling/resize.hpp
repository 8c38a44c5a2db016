#pragma once

#include "primitives/image/device_image.hpp"
#include "primitives/resampling/axis_taps.hpp"

namespace cv::gpufeat::impl {

struct Resizing {
    ResizedAxis across;
    ResizedAxis down;
    int interpolation = 0;

    static Resizing to(Size from, Size size, int interpolation);
    /// The sides are rounded, as cv::resize does it.
    static Resizing by(Size from, double fx, double fy, int interpolation);

    Size size() const { return {across.to, down.to}; }
    bool operator==(const Resizing& other) const {
        return across == other.across && down == other.down && interpolation == other.interpolation;
    }
};

/// For up to four channels of CV_8U, CV_16U, CV_16S or CV_32F.
void enqueueResize(Job& job, const DeviceImage& source, const Resizing& resizing, DeviceRows target);
/// The same into scratch memory, unless the size stays.
DeviceImage resized(Job& job, const DeviceImage& source, const Resizing& resizing);

} // namespace cv::gpufeat::impl
