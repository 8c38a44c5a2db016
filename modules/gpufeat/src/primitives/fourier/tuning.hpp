#pragma once

// These change the speed and never a result. The first was fitted on an H100. To fit them again:
//
//     scripts/tune primitives/fourier '^i?dft'

namespace cv::gpufeat::impl::tuning {

/// Neighbouring bytes that a subgroup writes in a transposition. The fewer, the more neighbours it reads.
constexpr int transposedRunBytes = 64;
/// Threads side by side in a pass that does not transpose.
constexpr int straightRunThreads = 64;
/// Rows go to the smaller mixed-radix kernel if they fill this much of it.
constexpr int leastOfFewerElements = 1800;

// These choose between two ways, which round differently.

/// clFFT takes shorter rows of any length.
constexpr int shortestMixedRow = 100;
/// With fewer, cuFFT takes both axes at once.
constexpr int fewestElementsByAxis = 1 << 20;

} // namespace cv::gpufeat::impl::tuning
