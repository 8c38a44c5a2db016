#pragma once

// Numbers that only affect the speed. They were chosen on an H100.

namespace cv::gpufeat::impl::tuning {

/// Launches of the search for distances before the host looks whether it has ended.
inline constexpr int relaxLaunches = 24;
/// Launches of push-relabel between two exact searches for the heights.
inline constexpr int pushLaunches = 16;
/// The rows of a strip whose seams are blended together, in the pixels of the coarsest band.
inline constexpr int stripRows = 32;
/// The least of those rows, in the pixels of the panorama.
inline constexpr int leastStripRows = 1024;
/// Groups for each compute unit that look for holes to fill.
inline constexpr int fillingGroupsPerUnit = 4;

} // namespace cv::gpufeat::impl::tuning
