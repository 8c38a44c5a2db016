#pragma once

// These change the speed and never a result. They were fitted on an H100. To fit them again:
//
//     scripts/tune ops/tracking '^lk/'

namespace cv::gpufeat::impl::tuning {

/// With this many points for each compute unit, a point gets one subgroup instead of two.
constexpr int manyPointsOfUnit = 12;
/// A pyramid's tiles get taller as long as each compute unit has this many.
constexpr int leastTilesOfUnit = 6;

} // namespace cv::gpufeat::impl::tuning
