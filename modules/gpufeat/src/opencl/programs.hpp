#pragma once

#include "opencl/api.hpp"

#include <string_view>

namespace cv::gpufeat::impl {

/// The major compute capability, or 0 for another maker's device.
int nvidiaGenerationOf(cl_device_id device);

/// Whether the device is NVIDIA's, from sm_80 on.
bool compilesTensorCores(int nvidiaGeneration);

/// Throws with the driver's log if it fails.
ClProgram compileProgram(cl_context context, cl_device_id device, const char* name, std::string_view source);

/// All that a compiled program depends on.
std::string cacheKeyOf(cl_device_id device, std::string_view source);

/// Leaves out the file's other kernels, unless the driver's compiler cannot do that.
ClProgram compileOneKernel(cl_context context, cl_device_id device, const char* name, std::string_view file);

/// Loads a kernel's program from the disk cache, or compiles it and stores it there.
ClProgram buildProgram(cl_context context, cl_device_id device, const char* name, std::string_view file);

} // namespace cv::gpufeat::impl
