#pragma once

// This changes the speed and never a result. To fit it:
//
//     scripts/tune ops/fourier '^phase-correlate'

namespace cv::gpufeat::impl::tuning {

/// Groups for each compute unit that look for the correlation's peak. So many fill an NVIDIA GPU once.
constexpr int peakGroupsPerUnit = 8;

} // namespace cv::gpufeat::impl::tuning
