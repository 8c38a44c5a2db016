#pragma once

#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

/// A caller's checked points, in any of the shapes that OpenCV takes, or as rows of keypoints.
class PointList {
public:
    PointList() = default;
    PointList(const Array& points, const char* name);
    PointList(InputArray points, const char* name) : PointList(Array(points, name), name) {}

    int count() const {
        return isOneRow() ? points_.size().width : points_.empty() ? 0 : points_.size().height;
    }
    const Array& array() const { return points_; }
    /// A point's x and y are the first two floats of its row.
    DeviceRows bind(Job& job) const;
    /// Creates an output for as many points, in this list's shape, and says where its rows are.
    DeviceRows outputLikeThis(Call& call, OutputArray output) const;

private:
    bool isOneRow() const { return CV_MAT_CN(points_.type()) == 2 && points_.size().height == 1; }

    Array points_;
};

} // namespace cv::gpufeat::impl
