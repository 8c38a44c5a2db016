#pragma once

#include "opencl/api.hpp"

#include <string_view>

namespace cv::gpufeat::impl {

/// A stage file with the dialect before it and its includes in place. The build generates this function.
std::string_view embeddedKernelSource(std::string_view file);

/// Whether the device is NVIDIA's, from sm_80 on.
bool compilesTensorCores(cl_device_id device);

/// Throws with the driver's log if it fails.
CV_EXPORTS ClProgram compileProgram(cl_context context, cl_device_id device, const char* file,
                                    std::string_view source);

/// Loads a stage's program from the disk cache, or compiles it and stores it there.
ClProgram buildProgram(cl_context context, cl_device_id device, const char* file);

} // namespace cv::gpufeat::impl
