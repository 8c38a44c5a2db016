#pragma once

// The .h files of kernels are read by the host, CUDA and OpenCL C, so they hold only C structs and constants.

#ifdef __OPENCL_VERSION__
#define BEGIN_SHARED_TYPES
#define END_SHARED_TYPES
#else
#include <cstdint>

#define BEGIN_SHARED_TYPES namespace cv::gpufeat::impl {
#define END_SHARED_TYPES }

BEGIN_SHARED_TYPES
using Offset = std::uint64_t;
END_SHARED_TYPES
#endif

// A buffer that kernels address by the byte. The host sees a type of its own, so that a launch cannot
// confuse two such buffers.
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define BYTE_BUFFER(Name) typedef uchar Name
#else
#define BYTE_BUFFER(Name)                                                                                    \
    struct Name {                                                                                            \
        unsigned char byte;                                                                                  \
    }
#endif
