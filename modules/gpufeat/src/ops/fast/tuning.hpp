#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/fast '^fast/'

namespace cv::gpufeat::impl::tuning {

/// Groups of joinSegments for one image. Each of them reads the counts of all tiles before it.
constexpr int maxJoiningGroups = 2048;
/// Corners crowd into a few runs of segments, so more groups help to write them: up to this many for each
/// compute unit.
constexpr int joiningGroupsPerUnit = 6;
/// Groups that may share one run of segments.
constexpr int maxJoiningShares = 8;

} // namespace cv::gpufeat::impl::tuning
