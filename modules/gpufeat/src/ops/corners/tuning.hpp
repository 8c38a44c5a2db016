#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/corners '^gftt/'

namespace cv::gpufeat::impl::tuning {

/// Pixels for each peak of a detailed photograph. The grids are sized for that many peaks.
constexpr int pixelsForEachPeak = 24;
/// Rounds of the parallel choice before one group finishes it. One more costs about 5 microseconds.
constexpr int parallelRounds = 3;
/// Sorted runs that the last merge of the peaks may have to join.
constexpr int mostRunsInLastMerge = 128;

} // namespace cv::gpufeat::impl::tuning
