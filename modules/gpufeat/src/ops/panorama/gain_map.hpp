#pragma once

#include "ops/panorama/kernels/gains.h"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// A caller's map as CV_32FC1 or CV_32FC3 on the host. Refuses anything but finite numbers.
Mat checkedGains(const Array& gains);

/// Appends a checked map to a table that has four floats for each element.
StretchedMap appendGains(std::vector<float>& table, const Mat& gains, Size imageSize);

inline StretchedMap stretchedMap(size_t first, Size size, Size imageSize) {
    return {static_cast<int>(first), size.width, size.height,
            static_cast<float>(1.0 * size.width / imageSize.width),
            static_cast<float>(1.0 * size.height / imageSize.height)};
}

} // namespace cv::gpufeat::impl
