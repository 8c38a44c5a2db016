#pragma once

#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// The checked points that new corners keep away from.
class ExistingPoints {
public:
    ExistingPoints() = default;
    explicit ExistingPoints(InputArray points);

    int count() const;
    /// A point's x and y are the first two floats of its row.
    DeviceRows bind(Job& job) const;

private:
    bool isOneRow() const { return CV_MAT_CN(points_.type()) == 2 && points_.size().height == 1; }

    Array points_;
};

} // namespace cv::gpufeat::impl
