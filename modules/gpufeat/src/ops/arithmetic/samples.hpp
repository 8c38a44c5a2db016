#pragma once

#include "ops/arithmetic/kernels/arithmetic.h"
#include "runtime/array.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

/// Refuses what the kernels cannot sum. Within these limits no whole-number sum passes 63 bits.
inline void checkSamples(const Array& array, const char* name) {
    constexpr int longestSide = 1 << 25;
    const Size size = array.size();
    GPUFEAT_REQUIRE(CV_MAT_DEPTH(array.type()) <= CV_64F && CV_MAT_CN(array.type()) <= 4,
                    "%s is %s; it must have a depth from CV_8U to CV_64F, and 1 to 4 channels", name,
                    typeToString(array.type()).c_str());
    GPUFEAT_REQUIRE(std::max(size.width, size.height) <= longestSide &&
                        int64{size.width} * size.height <= INT_MAX,
                    "%s is %dx%d; a side can have %d pixels, and all of it %d", name, size.width, size.height,
                    longestSide, INT_MAX);
}

inline Samples samplesOf(const Array& array, DeviceRows rows) {
    const int depth = CV_MAT_DEPTH(array.type());
    const int channels = CV_MAT_CN(array.type());
    const bool isUnsigned = depth == CV_8U || depth == CV_16U;
    return {rows.layout(), array.size().width * channels, array.size().height, channels,
            depth >= CV_32F ? NUMBER_FLOAT
            : isUnsigned    ? NUMBER_UNSIGNED
                            : NUMBER_SIGNED};
}

} // namespace cv::gpufeat::impl
