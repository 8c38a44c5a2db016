#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/disparity '^reproject/'

namespace cv::gpufeat::impl::tuning {

/// Groups for each compute unit, while the lowest disparity is sought.
constexpr int lowestGroupsPerUnit = 8;

} // namespace cv::gpufeat::impl::tuning
