#pragma once

// How both timing programs treat the implementations that gpufeat is compared with.

#include "cases.hpp"

#include <opencv2/core/cuda.hpp>

namespace opencv_test {

/// A peer that throws is reported, but does not fail the run.
inline bool isPeer(const BenchmarkCase& entry) {
    return entry.backend != "cuda" && entry.backend != "opencl";
}

/// Call it before any case.
inline void tunePeers() {
    if (cv::cuda::getCudaEnabledDeviceCount() > 0) {
        // cv::cuda is at its fastest with its buffer pool.
        cv::cuda::setBufferPoolUsage(true);
        cv::cuda::setBufferPoolConfig(cv::cuda::getDevice(), size_t{512} << 20, 6);
    }
}

} // namespace opencv_test
