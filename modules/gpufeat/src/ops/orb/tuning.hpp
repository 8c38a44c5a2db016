#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/orb '^orb'

namespace cv::gpufeat::impl::tuning {

/// A level has a slot for every 2 x 2 pixels. Grids are sized for a corner in one of this many.
constexpr int slotsPerUsualCorner = 12;
/// The same at the low threshold, when corners are spread.
constexpr int slotsPerUsualWeakCorner = 6;
/// Groups for each compute unit. Beyond this it pays to give each group more corners.
constexpr int mostGroupsPerUnit = 32;
/// Rows of the results for each corner that one level is expected to give, if that exceeds its quota.
constexpr int capacityPerUsualCorner = 16;

} // namespace cv::gpufeat::impl::tuning
