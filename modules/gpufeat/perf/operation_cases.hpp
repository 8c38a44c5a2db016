#pragma once

// The cases that every operation on arrays has.

#include "cases.hpp"
#include "pictures.hpp"

#include "support/trial.hpp"

namespace opencv_test {

using GpuMats = std::vector<cv::cuda::GpuMat>;
using CudaCall = std::function<void(const GpuMats& inputs, GpuMats& outputs, cv::cuda::Stream&)>;

struct CudaPeer {
    /// "cv::cuda" or "npp".
    std::string backend;
    /// Makes the peer's objects, outside the timing.
    std::function<CudaCall()> prepare;
};

struct TimedOperation {
    std::string name;
    std::function<Trial()> trial;
    /// Stock OpenCV, timed on Mat and on UMat; or nothing.
    std::function<void(const Inputs&, const Outputs&)> stock = {};
    std::vector<CudaPeer> peers = {};
};

/// Adds NAME, a blocking call on the device's own container; NAME/queued, 20 calls and one wait;
/// NAME/rotating, the same through more memory than the cache holds; and NAME/host, from Mat to Mat.
void addCases(std::vector<BenchmarkCase>& cases, const TimedOperation& timed);

} // namespace opencv_test
