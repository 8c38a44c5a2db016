#pragma once

#include "ops/orb/kernels/patches.h"

#include <opencv2/core/cvdef.h>

// Stock ORB calls cos() and sin() on a float. Whether that is cosf or the double function depends on the
// headers that its build happened to include, and changes one descriptor in a million.

namespace cv::gpufeat::impl {

/// What the OpenCV in this process does, found once by describing a keypoint that tells the two apart.
bool stockUsesDoubleSines();

Patch patchAt(int level, int x, int y, float degrees);

} // namespace cv::gpufeat::impl
