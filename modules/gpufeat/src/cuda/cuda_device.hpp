#pragma once

#include "cuda/api.hpp"
#include "runtime/device.hpp"

namespace cv::gpufeat::impl {

/// @param compiledFor The architecture of the code that it runs, as in 90.
std::unique_ptr<Device> makeCudaDevice(int ordinal, std::string description, const cudaDeviceProp& properties,
                                       int compiledFor);

} // namespace cv::gpufeat::impl
