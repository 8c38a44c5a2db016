#pragma once

// These change the speed and never a result. They follow from the sizes of memory sectors, and have not been
// fitted. To fit them:
//
//     scripts/tune primitives/fourier '^i?dft'

namespace cv::gpufeat::impl::tuning {

/// Neighbouring bytes that a subgroup writes in a transposition. The fewer, the more neighbours it reads.
constexpr int transposedRunBytes = 64;
/// Threads side by side in a pass that does not transpose.
constexpr int straightRunThreads = 64;
/// clFFT takes shorter rows of any length. Unlike the others, this decides how a result is rounded.
constexpr int shortestMixedRow = 100;

} // namespace cv::gpufeat::impl::tuning
