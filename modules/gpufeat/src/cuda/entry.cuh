#pragma once

// Wraps a KERNEL, which is a device function, for launching.

#include "cuda/dialect.cuh"
#include "runtime/kernel.hpp"

namespace cv::gpufeat::impl {

// The threads and groups that a multiprocessor holds. Kernels are tuned for the most.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int residentThreads = 2048;
constexpr int residentGroups = 32;
#elif __CUDA_ARCH__ > 800
constexpr int residentThreads = 1536;
constexpr int residentGroups = 16;
#else
constexpr int residentThreads = 1024;
constexpr int residentGroups = 16;
#endif

template <int a, int b>
constexpr int smallerOf = a < b ? a : b;

template <int groupSize, int resident>
constexpr int fittingGroups = smallerOf<smallerOf<resident, residentGroups>, residentThreads / groupSize>;

/// A CUDA-only kernel that needs over 48 KiB of local memory declares it `extern __shared__`, and sets this.
template <auto stage>
inline constexpr int dynamicLocalBytes = 0;

template <auto stage, int groupSize, int resident, class... Arguments>
__global__ void __launch_bounds__(groupSize, (fittingGroups<groupSize, resident>))
    entry(Arguments... arguments) {
#if __CUDA_ARCH__ >= 900
    // The grid may have been started early (see CudaDevice::launch), and lets the next one do the same.
    cudaGridDependencySynchronize();
    // A kernel that starts early inherits the split between local memory and cache, so it had better not
    // follow one that leaves almost no cache.
    if constexpr (dynamicLocalBytes<stage> == 0)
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
        return {reinterpret_cast<const void*>(entry<stage, groupSize, resident, Arguments...>), groupSize,
                dynamicLocalBytes<stage>};
    }
};

} // namespace cv::gpufeat::impl

/// The build puts this behind each kernel's definition.
#define GPUFEAT_DEFINE_ENTRY(name)                                                                           \
    namespace kernel {                                                                                       \
    CudaKernel name##OnCuda() {                                                                              \
        return Entry<decltype(impl::name)>::of<impl::name, name##GroupSize, name##Resident>();               \
    }                                                                                                        \
    }
