#pragma once

#ifdef GPUFEAT_HAVE_NPP
#include <nppdefs.h>
#include <opencv2/core/cuda.hpp>

namespace opencv_test {

/// For the current device. The caller sets the stream.
inline NppStreamContext nppContext() {
    NppStreamContext context{};
    const cv::cuda::DeviceInfo device;
    context.nCudaDeviceId = device.deviceID();
    context.nMultiProcessorCount = device.multiProcessorCount();
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor();
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock();
    context.nSharedMemPerBlock = device.sharedMemPerBlock();
    context.nCudaDevAttrComputeCapabilityMajor = device.majorVersion();
    context.nCudaDevAttrComputeCapabilityMinor = device.minorVersion();
    return context;
}

} // namespace opencv_test
#endif
