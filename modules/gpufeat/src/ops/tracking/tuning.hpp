#pragma once

// These change the speed and never a result. They were fitted on an H100. To fit them again:
//
//     scripts/tune ops/tracking '^lk/'

namespace cv::gpufeat::impl::tuning {

/// With this many points for each compute unit, a point gets one subgroup instead of two.
constexpr int manyPointsOfUnit = 12;

} // namespace cv::gpufeat::impl::tuning
