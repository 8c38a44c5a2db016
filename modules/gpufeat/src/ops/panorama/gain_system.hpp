#pragma once

#include <vector>

namespace cv::gpufeat::impl {

/// Two blocks that overlap, or one block twice.
struct BlockOverlap {
    int blocks[2];
    double pixels;
    double brightness[2]; // each one's sum over those pixels
};

/// The gains that minimise Brown and Lowe's error, with OpenCV's constants. A block that shares no pixel with
/// another keeps a gain of 1.
std::vector<double> solveGains(int blockCount, const std::vector<BlockOverlap>& overlaps);

} // namespace cv::gpufeat::impl
