#pragma once

#include "runtime/fft_transform.hpp"

namespace cv::gpufeat::impl {

/// Loads cuFFT on first use, so that the library still loads where the CUDA Toolkit is not installed.
bool canLoadCufft();

/// For the current device.
std::unique_ptr<FftTransform> planWithCufft(int ordinal, FftShape shape, FftDirection direction);

} // namespace cv::gpufeat::impl
