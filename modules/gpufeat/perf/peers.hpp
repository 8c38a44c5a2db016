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
        // It also allocates a little in many calls, which is slow if the driver then has to map new pages.
        static const auto& pinned = *new cv::cuda::HostMem(1, 1, CV_8U);
        static const auto& onDevice = *new cv::cuda::GpuMat(1, 1, CV_8U);
        CV_Assert(pinned.data && onDevice.data);
    }
}

} // namespace opencv_test
