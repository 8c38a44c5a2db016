#pragma once

#include "kernels/kernel_list.hpp"

#include <cstddef>

namespace cv::gpufeat::impl {

struct CudaKernel {
    const void* entry;
    int groupSize;
};

CudaKernel cudaKernel(Kernel kernel);
/// By its place in GPUFEAT_FAST_KERNELS.
CudaKernel fastCudaKernel(size_t index);

} // namespace cv::gpufeat::impl
