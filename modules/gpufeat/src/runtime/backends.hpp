#pragma once

#include "runtime/device.hpp"

// What each back end gives the runtime. A back end that is left out of the build says so from each.

namespace cv::gpufeat::impl {

struct DeviceSearch {
    Device* device = nullptr;
    std::string problem; // why there is none, and what to do about it
};

/// The calling thread's current device.
DeviceSearch findCudaDevice();
/// Refuses a stream that the library cannot enqueue on.
void checkCudaStream(QueueHandle stream);

/// The best device, in a context of the library's own.
DeviceSearch findOpenClDevice();
/// The device behind a queue that someone else made, in that queue's context.
DeviceSearch findOpenClDeviceOf(QueueHandle queue);

} // namespace cv::gpufeat::impl
