#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/sift '^sift/'

namespace cv::gpufeat::impl::tuning {

/// The lists have room for this many keypoints for each that a photograph has. Grids are sized for the
/// latter.
constexpr int slotsPerUsualKeypoint = 6;
/// Groups of relistDenseKeypoints for each compute unit. More would slow the usual launch, which does
/// nothing.
constexpr int denseGroupsPerUnit = 4;
/// The most groups for each compute unit that orient an image's points. Those that find no point
/// left still take time to start, and an ordinary photograph has a fifth of the usual count.
constexpr int orientingGroupsPerUnit = 64;
/// The groups that describe them stay until none is left, so few more than fit at once are needed.
constexpr int describingGroupsPerUnit = 16;

} // namespace cv::gpufeat::impl::tuning
