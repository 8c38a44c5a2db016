#pragma once

#include <opencv2/core.hpp>

#include <cuda_runtime_api.h>

namespace cv::gpufeat::impl {

/// Also clears the error, which the application's next check would otherwise find.
inline bool failed(cudaError_t status) {
    if (status != cudaSuccess)
        cudaGetLastError();
    return status != cudaSuccess;
}

inline void check(cudaError_t status, const char* action) {
    if (failed(status))
        CV_Error(Error::GpuApiCallError, format("CUDA could not %s: %s", action, cudaGetErrorString(status)));
}

/// For the status of an allocation. Any other failure throws.
inline bool ranOutOfMemory(cudaError_t status) {
    if (failed(status) && status == cudaErrorMemoryAllocation)
        return true;
    check(status, "allocate memory");
    return false;
}

/// While an application captures a graph, on any thread, an allocation or a wait would otherwise spoil it.
/// The library's work is never part of one.
class OutsideCaptures {
public:
    OutsideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
    OutsideCaptures(const OutsideCaptures&) = delete;
    OutsideCaptures& operator=(const OutsideCaptures&) = delete;
    ~OutsideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }

private:
    cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// Makes a device current for a while. The caller's may be another, and stays so.
class CurrentDevice {
public:
    explicit CurrentDevice(int ordinal) : ordinal_(ordinal) {
        check(cudaGetDevice(&before_), "name the current device");
        if (before_ != ordinal)
            check(cudaSetDevice(ordinal), "change the current device");
    }
    CurrentDevice(const CurrentDevice&) = delete;
    CurrentDevice& operator=(const CurrentDevice&) = delete;
    ~CurrentDevice() {
        if (before_ != ordinal_)
            cudaSetDevice(before_);
    }

private:
    OutsideCaptures outsideCaptures_;
    int ordinal_;
    int before_ = 0;
};

} // namespace cv::gpufeat::impl
