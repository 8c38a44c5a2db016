#pragma once

// The caller's points and cameras, on the host.

#include "ops/geometry/kernels/geometry.h"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// One channel, with a row for each point or match. A vector of them can also lie in one row of channels.
Mat listRowsOf(const Array& list);

/// A row of `dimensions` floats or doubles for each point. Points in the plane may also be homogeneous.
Mat pointsOf(InputArray points, const char* name, int dimensions = 2);

/// Refuses two lists of different lengths.
void checkMatched(const Mat& first, const Mat& second);

/// A small matrix of doubles, which must be finite.
Mat_<double> numbersOf(InputArray matrix, const char* name);

class Intrinsics {
public:
    Intrinsics(InputArray cameraMatrix, InputArray distCoeffs);
    /// @param pinhole fx, fy, cx and cy.
    Intrinsics(const Vec4d& pinhole, const Mat_<double>& distortion);

    Camera onDevice() const;
    /// A row for each pixel's place on the image plane, for a camera without distortion.
    Mat_<double> idealPlacesOf(const Mat& pixels) const;

private:
    Matx33d fromPixels_;
    Vec2d focals_;
    Vec<double, 14> distortion_;
};

/// One camera for each image, from the table that TwoViewVerifier takes.
std::vector<Camera> camerasOf(InputArray table, int images, bool needsIntrinsics);

} // namespace cv::gpufeat::impl
