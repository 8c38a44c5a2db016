#include "primitives/resampling/axis_taps.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

/// The pixel at or before a place in the source, and the weight of the next one.
std::pair<int, float> linearTapOf(const ResizedAxis& axis, int interpolation, int pixel) {
    const double scale = 1 / axis.factor;
    if (interpolation == INTER_AREA) {
        const int first = cvFloor(pixel * scale);
        const auto past = static_cast<float>(pixel + 1 - (first + 1) * axis.factor);
        return {first, past <= 0 ? 0 : past - std::floor(past)};
    }
    const double place = (pixel + 0.5) * scale - 0.5;
    if (interpolation == INTER_LINEAR_EXACT)
        return {cvFloor(place), static_cast<float>(cvRound((place - std::floor(place)) * 256)) / 256};
    const auto rounded = static_cast<float>(place);
    return {cvFloor(rounded), rounded - std::floor(rounded)};
}

void fillLinear(const ResizedAxis& axis, int interpolation, int pixel, float* row) {
    const auto [first, weight] = linearTapOf(axis, interpolation, pixel);
    const float next = first < 0 ? 0 : first >= axis.from - 1 ? 1 : weight;
    row[0] = static_cast<float>(std::clamp(first, 0, axis.from - 2));
    row[1] = 1 - next;
    row[2] = next;
}

void fillMean(const ResizedAxis& axis, int taps, int pixel, float* row) {
    const double scale = 1 / axis.factor;
    const double start = std::min(pixel * scale, axis.from - 1.0);
    const double end = std::min<double>(start + scale, axis.from);
    const int first = std::min(cvFloor(start), axis.from - taps);
    row[0] = static_cast<float>(first);
    for (int i = 0; i < taps; ++i) {
        const double covered = std::min<double>(end, first + i + 1) - std::max<double>(start, first + i);
        // OpenCV leaves slivers out.
        row[1 + i] = covered > 1e-3 ? static_cast<float>(covered / (end - start)) : 0;
    }
}

} // namespace

Mat_<float> axisTapsOf(const ResizedAxis& axis, int interpolation, bool shrinksBothAxes) {
    const double scale = 1 / axis.factor;
    const bool takesMeans = interpolation == INTER_AREA && shrinksBothAxes;
    const double reach = takesMeans ? std::ceil(scale) + (scale != std::floor(scale)) : 2;
    const int taps =
        interpolation == INTER_NEAREST ? 1 : static_cast<int>(std::min<double>(reach, axis.from));
    Mat_<float> table(axis.to, 1 + taps, 1.F);
    for (int pixel = 0; pixel < axis.to; ++pixel) {
        if (taps == 1)
            table(pixel, 0) = static_cast<float>(std::min(cvFloor(pixel * scale), axis.from - 1));
        else if (takesMeans)
            fillMean(axis, taps, pixel, table[pixel]);
        else
            fillLinear(axis, interpolation, pixel, table[pixel]);
    }
    return table;
}

} // namespace cv::gpufeat::impl
