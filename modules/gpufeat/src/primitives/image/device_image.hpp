#pragma once

#include "primitives/image/kernels/source_image.h"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// A caller's image on a job's device. It has no size if the caller gave none.
struct DeviceImage {
    DeviceRows rows;
    Size size;
    int type = 0;

    Array asArray() const { return {rows, size, type}; }
    /// For a kernel, beside `rows.buffer`.
    SourceImage layout() const {
        // A mask may have any type of one byte.
        const int sampleType = CV_ELEM_SIZE1(type) == 1 ? int{SAMPLE_8U} : CV_MAT_DEPTH(type);
        return {rows.offset, rows.step, size.width, size.height, CV_MAT_CN(type), sampleType};
    }
};

inline DeviceImage bound(Job& job, const Array& array) {
    return array.empty() ? DeviceImage{} : DeviceImage{array.bind(job), array.size(), array.type()};
}

} // namespace cv::gpufeat::impl
