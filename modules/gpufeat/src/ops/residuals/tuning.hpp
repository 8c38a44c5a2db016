#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/residuals '^residuals'

namespace cv::gpufeat::impl::tuning {

/// Groups for each compute unit. They fill the device just once, so that each one's histogram is used for
/// long.
constexpr int residualGroupsPerUnit = 4;
/// Rows that a spectrum's groups cover at least, so that few threads are left over.
constexpr int leastRowsAtOnce = 8;

} // namespace cv::gpufeat::impl::tuning
