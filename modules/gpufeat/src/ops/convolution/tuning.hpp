#pragma once

// Estimates of time, in microseconds, from which the quickest kernels are chosen. Every choice meets the same
// tolerance. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/convolution '^convolve'

namespace cv::gpufeat::impl::tuning {

/// A direct sum, for one tile and one weight.
constexpr double weightSampleTime = 0.008;

} // namespace cv::gpufeat::impl::tuning
