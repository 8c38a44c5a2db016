#pragma once

// These change the speed, and which poses are tried on the way to a match. They were fitted to an H100. To
// refit them:
//
//     scripts/tune ops/template_search '^search/(circle|edges)/'

namespace cv::gpufeat::impl::tuning {

/// A scan must leave at least this threshold at the default minScore.
constexpr double leastScanThreshold = 0.22;
/// What it costs to refine a pose of the clutter, in words of the scan.
constexpr double wordsForASeed = 50000;
/// Cells that the template's farthest point moves from one angle or scale of the scan to the next.
constexpr double scanStepCells = 1.5;
/// The scan drops a pose if the next cell scores this much more.
constexpr double clearGainOfScan = 0.015;
/// Points of the scan and of the first level of refinement.
constexpr int coarsePoints = 400;
/// The first level of refinement is the coarsest whose cells are within this share of the scan's.
constexpr double firstLevelShare = 1.1;
/// A level has that few points too, if more than this share of the clutter passes the one before it.
constexpr double mostPassingForManyPoints = 0.03;
/// Points of the levels between the first and the last.
constexpr int middlePoints = 2048;
/// Points that a thread sums in refinement, unless a whole group has more.
constexpr int mostPointsOfThread = 50;
/// A level's seeds get more threads each, while they have at most this many together.
constexpr int threadsOfFewSeeds = 1 << 17;
/// With this many points, the last level starts with launches that pause; see refine_poses.cl.
constexpr int fewestPointsToSlice = 24000;
/// Points that make one more such launch worth its time, should it have nothing to do.
constexpr int pointsForAPause = 6000;
constexpr int mostPauses = 24;
/// Groups that share one seed in those launches.
constexpr int mostSlices = 16;

} // namespace cv::gpufeat::impl::tuning
