#pragma once

#include "opencl/api.hpp"

namespace cv::gpufeat::impl {

/// Why the device's driver cannot be trusted, or an empty string. The first time that a driver is met, it
/// runs a kernel whose results are compared with the host's. The verdict is kept on disk.
std::string driverProblem(cl_context context, cl_device_id device);

} // namespace cv::gpufeat::impl
