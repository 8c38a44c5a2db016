#pragma once

#include "runtime/device.hpp"

// What each back end gives the runtime. A back end that is left out of the build says so from each.

namespace cv::gpufeat::impl {

struct DeviceSearch {
    Device* device = nullptr;
    std::string problem; // why there is none, and what to do about it
};

int cudaDeviceCount();
/// For ANY_DEVICE, the calling thread's current one.
DeviceSearch findCudaDevice(int number);

int openClDeviceCount();
/// In a context of the library's own. For ANY_DEVICE, the best one that works.
DeviceSearch findOpenClDevice(int number);
/// The device behind a queue that someone else made, in that queue's context. It lasts until the calling
/// thread asks for another; to keep it for longer, share its ownership.
DeviceSearch findOpenClDeviceOf(QueueHandle queue);
/// Lets go of such devices, except that of OpenCV's current context.
void releaseBorrowedContexts();

} // namespace cv::gpufeat::impl
