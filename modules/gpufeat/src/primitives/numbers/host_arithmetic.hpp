#pragma once

// Arithmetic on the host's tables with the same bits on every processor. OpenCV's forms of these functions
// fuse and order their steps to suit its build.

#include <opencv2/core.hpp>

#include <algorithm>
#include <numeric>

namespace cv::gpufeat::impl {

template <class Number>
double dotOf(const Mat_<Number>& a, const Mat_<Number>& b) {
    double sum = 0;
    for (int y = 0; y < a.rows; ++y)
        sum = std::inner_product(a[y], a[y] + a.cols, b[y], sum);
    return sum;
}

template <class Number>
Mat_<Number> plusMultiple(const Mat_<Number>& a, Number factor, const Mat_<Number>& b) {
    Mat_<Number> result(a.size());
    for (int y = 0; y < a.rows; ++y)
        std::transform(a[y], a[y] + a.cols, b[y], result[y],
                       [=](Number first, Number second) { return first + factor * second; });
    return result;
}

/// As cv::sepFilter2D, for floats with any number of channels, and odd numbers of taps.
Mat filteredSeparably(const Mat& image, const std::vector<float>& across, const std::vector<float>& down,
                      int borderType);

} // namespace cv::gpufeat::impl
