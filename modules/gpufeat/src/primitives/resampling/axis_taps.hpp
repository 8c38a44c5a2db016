#pragma once

// What cv::resize reads along one axis for each pixel that it makes.

#include "runtime/device.hpp"

namespace cv::gpufeat::impl {

struct ResizedAxis {
    int from = 0;
    int to = 0;
    /// Usually `to / from`. If the caller gave a factor, it is that one.
    double factor = 1;

    bool operator==(const ResizedAxis& other) const {
        return from == other.from && to == other.to && factor == other.factor;
    }
};

inline ResizedAxis resizedAxis(int from, int to) { return {from, to, 1.0 * to / from}; }

/// A row for each pixel: the first source index, which a float holds exactly, and then the weights of that
/// pixel and the next ones. No row reaches past the source.
/// @param interpolation INTER_NEAREST, INTER_LINEAR, INTER_LINEAR_EXACT with weights in 256ths, or
/// INTER_AREA.
/// @param shrinksBothAxes Only then does INTER_AREA take means.
Mat_<float> axisTapsOf(const ResizedAxis& axis, int interpolation, bool shrinksBothAxes = false);

} // namespace cv::gpufeat::impl
