#pragma once

#include "ops/orb/kernels/patches.h"

#include <opencv2/core/cvdef.h>

#include <vector>

namespace cv::gpufeat::impl {

/// The points that stock ORB compares for those settings, a tuple for each two bits.
std::vector<PatternTuple> orbPattern(int patchSize, int pointsCompared);

/// How far along an axis a point of the pattern can land once it is rotated and rounded.
int radiusOf(const std::vector<PatternTuple>& pattern);

/// The disc that gives a keypoint its angle.
std::vector<DiscWord> discOf(int radius);

} // namespace cv::gpufeat::impl
