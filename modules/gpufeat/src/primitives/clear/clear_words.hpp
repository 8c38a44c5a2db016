#pragma once

#include "primitives/clear/kernels.hpp"
#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// Sets them to zero.
inline void clearWords(Job& job, DevicePointer<uint> words, int count) {
    constexpr int wordsOfThread = 8;
    job.launch(kernel::clearWords, {divUp(count, wordsOfThread * CLEAR_THREADS)}, words, count);
}

} // namespace cv::gpufeat::impl
