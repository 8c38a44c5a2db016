#pragma once

#include "kernels/kernel_list.hpp"

namespace cv::gpufeat::impl {

struct CudaKernel {
    const void* entry;
    int groupSize;
};

CudaKernel cudaKernel(Kernel kernel);

} // namespace cv::gpufeat::impl
