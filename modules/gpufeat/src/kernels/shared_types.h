#pragma once

// The .h files here are read by the host, CUDA and OpenCL C, so they hold only C structs and constants.

#ifdef __OPENCL_VERSION__
#define BEGIN_SHARED_TYPES
#define END_SHARED_TYPES
typedef ulong Offset;
#else
#include <cstdint>
#define BEGIN_SHARED_TYPES namespace cv::gpufeat::impl {
#define END_SHARED_TYPES }
BEGIN_SHARED_TYPES
using Offset = std::uint64_t;
END_SHARED_TYPES
#endif
