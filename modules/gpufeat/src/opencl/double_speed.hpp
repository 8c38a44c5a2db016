#pragma once

// OpenCL does not say how fast a device's doubles are, so that is looked up from what it does say. A timing
// would vary between runs, and with it the choice of kernels and the last bits of results.

#include "opencl/api.hpp"

namespace cv::gpufeat::impl {

struct DeviceModel {
    std::string name;
    bool hasDoubles = true;
    bool isProcessor = false;
    /// NVIDIA's compute capability, as in 86. It is 0 for another maker's device.
    int nvidiaArchitecture = 0;
};

DeviceModel modelOf(cl_device_id device);

/// For Device::slownessOfDoubles().
int slownessOfDoublesOn(const DeviceModel& model);

} // namespace cv::gpufeat::impl
