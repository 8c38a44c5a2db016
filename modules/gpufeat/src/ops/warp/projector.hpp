#pragma once

#include "ops/warp/kernels/warp.h"
#include "ops/warp/settings.hpp"

namespace cv::gpufeat::impl {

/// Refuses all but an invertible 3x3 matrix of finite numbers.
Matx33f checkedCameraMatrix(InputArray argument, const char* name);

/// A checked camera and its surface. The arithmetic is that of OpenCV's stitching warpers, to the last bit.
class Projector {
public:
    Projector(const WarperSettings& settings, InputArray intrinsics, InputArray rotation);

    int projection() const { return projection_; }
    float scale() const { return scale_; }
    /// From homogeneous pixels to rays.
    const Matx33f& toRay() const { return toRay_; }

    Vec3f rayThrough(Point2f pixel) const { return toRay_ * Vec3f(pixel.x, pixel.y, 1); }
    Point2f surfacePointOf(const Vec3f& ray) const;
    Vec3f rayTo(Point2f surfacePoint) const;
    /// (-1, -1) for a ray behind the camera.
    Point2f pixelOf(const Vec3f& ray) const;

    /// For the kernels, from the surface's region to the image.
    Mapping forwardMapping(const Rect& region) const;
    /// The reverse.
    Mapping backwardMapping(const Rect& region, Size imageSize) const;

private:
    Mapping mapping(const Matx33f& matrix, Point corner, Size size) const;

    int projection_;
    float scale_;
    Vec3f plane_; // its middle, in units of the scale
    Matx33f toRay_;
    Matx33f toImage_;
    bool isSteep_;
};

} // namespace cv::gpufeat::impl
