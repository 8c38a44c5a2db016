#pragma once

#include "opencl/api.hpp"

namespace cv::gpufeat::impl {

/// Why the device's driver cannot be trusted, or nothing. The first time that a driver is met, it has to give
/// a kernel's known answers, and the verdict is kept on disk.
std::string driverProblem(cl_context context, cl_device_id device);

} // namespace cv::gpufeat::impl
