#pragma once

#include "opencl/api.hpp"
#include "runtime/fft_transform.hpp"

namespace cv::gpufeat::impl {

/// For the device and context of `queue`, on which it may wait.
std::unique_ptr<FftTransform> planWithClfft(cl_command_queue queue, FftShape shape, FftDirection direction);

} // namespace cv::gpufeat::impl
