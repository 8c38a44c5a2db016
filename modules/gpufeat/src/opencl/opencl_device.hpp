#pragma once

#include "opencl/api.hpp"
#include "runtime/device.hpp"

namespace cv::gpufeat::impl {

/// The device keeps its own reference to the context.
std::shared_ptr<Device> makeOpenClDevice(cl_context context, cl_device_id device, int number,
                                         bool isBorrowed);

} // namespace cv::gpufeat::impl
