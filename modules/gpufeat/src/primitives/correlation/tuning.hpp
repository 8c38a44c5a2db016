#pragma once

// Estimates of time, in microseconds, from which the quickest kernels are chosen. Every choice meets the same
// tolerance. They were fitted to an H100. To refit them:
//
//     scripts/tune primitives/correlation '^(ccoeff|convolve)'

namespace cv::gpufeat::impl::tuning {

// A sweep over the windows of one tile, on one compute unit.
constexpr double sweepStartTime = 11; // for the whole call
constexpr double pieceLoadTime = 0.33;
constexpr double pieceColumnTime = 0.053;

// The FFT. A row's or a column's time is for one compute unit, in doubles.
constexpr double stripsStartTime = 18;
constexpr double stripsBatchTime = 8;
constexpr double rowTransformTime = 0.55;
constexpr double columnTransformTime = 0.37;
/// The time in floats, as a share of that in doubles.
constexpr double shareOfFloats = 0.5;
/// The same for pairs of floats. On an H100 it is from 1.4 to 2.1.
constexpr double shareOfFloatPairs = 1.8;
/// Transforms wait for memory more than for arithmetic, until doubles are this many times slower than floats.
constexpr double hiddenSlownessOfDoubles = 8;

} // namespace cv::gpufeat::impl::tuning
