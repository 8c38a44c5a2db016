#include "cuda/entry.cuh"

#include "cuda/reduce_floats.cuh"
#include "cuda/tensor_search.cuh"

namespace cv::gpufeat::impl {

CudaKernel fastCudaKernel(size_t index) {
    static const CudaKernel kernels[] = {GPUFEAT_FAST_KERNELS(GPUFEAT_ENTRY)};
    return kernels[index];
}

} // namespace cv::gpufeat::impl
