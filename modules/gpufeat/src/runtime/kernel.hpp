#pragma once

namespace cv::gpufeat::impl {

using uint = unsigned int;

struct CudaKernel {
    const void* entry;
    int groupSize;
    int dynamicLocalBytes;
};

/// What each back end needs to find a kernel. A part is null if that back end cannot run it.
struct KernelCode {
    const char* name;
    const char* openClSource;
    CudaKernel (*onCuda)();
};

/// A kernel, with the parameters of its definition as a function type. The build writes these into each
/// folder's kernels.hpp; see cmake/kernels.cmake.
template <class Signature>
struct Kernel : KernelCode {};

} // namespace cv::gpufeat::impl
