#pragma once

// Wraps a KERNEL, which is a device function, for launching.

#include "cuda/dialect.cuh"
#include "runtime/kernel.hpp"

namespace cv::gpufeat::impl {

// The threads that a multiprocessor holds. Kernels are tuned for the most.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define GPUFEAT_RESIDENT_THREADS 2048
#elif __CUDA_ARCH__ > 800
#define GPUFEAT_RESIDENT_THREADS 1536
#else
#define GPUFEAT_RESIDENT_THREADS 1024
#endif

template <auto stage, int groupSize, int resident, class... Arguments>
__global__ void __launch_bounds__(groupSize, resident* groupSize <= GPUFEAT_RESIDENT_THREADS
                                                 ? resident
                                                 : GPUFEAT_RESIDENT_THREADS / groupSize)
    entry(Arguments... arguments) {
#if __CUDA_ARCH__ >= 900
    // The grid may have been started early (see CudaDevice::launch), and lets the next one do the same.
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    stage(arguments...);
}

template <class Signature>
struct Entry;

template <class... Arguments>
struct Entry<void(Arguments...)> {
    template <auto stage, int groupSize, int resident>
    static CudaKernel of() {
        return {reinterpret_cast<const void*>(entry<stage, groupSize, resident, Arguments...>), groupSize};
    }
};

} // namespace cv::gpufeat::impl

#define GPUFEAT_DEFINE_KERNEL(name, file)                                                                    \
    CudaKernel kernel::name##OnCuda() {                                                                      \
        return Entry<decltype(impl::name)>::of<impl::name, name##GroupSize, name##Resident>();               \
    }
#define GPUFEAT_DEFINE_KERNELS(list)                                                                         \
    namespace cv::gpufeat::impl {                                                                            \
    list(GPUFEAT_DEFINE_KERNEL)                                                                              \
    }
