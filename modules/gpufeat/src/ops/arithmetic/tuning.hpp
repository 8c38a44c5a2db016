#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/arithmetic '^integral/'

namespace cv::gpufeat::impl::tuning {

/// The fewest rows in a band of an integral image. Shorter bands give more groups and more totals to add.
constexpr int minBandRows = 32;

} // namespace cv::gpufeat::impl::tuning
