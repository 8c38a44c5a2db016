#pragma once

// OpenCV's ways to these go through cv::SVD, whose last bits differ between x86-64 and ARM.

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

/// The axis, as long as the angle.
Vec3d rotationVectorOf(const Matx33d& rotation);

/// U and the transpose of V, both rotations, of the singular value decomposition of a matrix of rank 2.
std::pair<Matx33d, Matx33d> singularRotationsOf(const Matx33d& matrix);

} // namespace cv::gpufeat::impl
