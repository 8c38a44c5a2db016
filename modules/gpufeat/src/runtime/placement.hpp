#pragma once

#include "runtime/require.hpp"

#include <opencv2/gpufeat/device.hpp>

namespace cv::gpufeat::impl {

inline void checkBackend(int backend) {
    GPUFEAT_REQUIRE(backend >= BACKEND_AUTO && backend <= BACKEND_OPENCL,
                    "backend is %d; it must be BACKEND_AUTO, BACKEND_CUDA or BACKEND_OPENCL", backend);
}

inline void checkDeviceNumber(int device) { requireInRange("device", device, ANY_DEVICE, INT_MAX); }

/// Where an object was told to run. Each class's settings derive from it. Parameter files leave it out, since
/// another machine has other devices.
struct Placement {
    Placement(Backend chosen = BACKEND_AUTO, int number = ANY_DEVICE) : backend(chosen), device(number) {}

    int backend;
    int device;

    void checkPlacement() const {
        checkBackend(backend);
        checkDeviceNumber(device);
    }
};

} // namespace cv::gpufeat::impl
