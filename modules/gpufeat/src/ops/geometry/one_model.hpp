#pragma once

// One model from points on the host, for the functions that replace OpenCV's.

#include "ops/geometry/estimator.hpp"
#include "ops/geometry/inputs.hpp"

namespace cv::gpufeat::impl {

/// Refuses a method that is not robust, and settings that make no sense.
Effort effortFor(int method, double threshold, double confidence, double maxIterations);

struct OneModel {
    /// @param cameras Those that the kind needs.
    OneModel(int kind, const Effort& effort, InputArray first, InputArray second,
             const std::array<Camera, 2>& cameras = {}, bool fetchesPoints = false);

    /// If they were asked for, a row for each match between two images, as the kernels saw it.
    Mat_<float> normalised;
    bool exists = false;
    ModelNumbers numbers{};
    /// The numbers are for points from which these were subtracted.
    std::array<Vec3d, 2> origins;
    Mat_<uchar> mask;

private:
    OneModel() = default;
    void fit(int kind, const Effort& effort, InputArray first, InputArray second,
             const std::array<Camera, 2>& cameras, bool fetchesPoints);
};

} // namespace cv::gpufeat::impl
