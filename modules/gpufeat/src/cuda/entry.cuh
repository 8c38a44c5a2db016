#pragma once

// Wraps a KERNEL, which is a device function, for launching.

#include "cuda/dialect.cuh"
#include "runtime/kernel.hpp"

#include <algorithm>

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

template <int groupSize, int resident>
constexpr int fittingGroups = std::min({resident, residentGroups, residentThreads / groupSize});

template <auto stage, int groupSize, int resident, class... Arguments>
__global__ void __launch_bounds__(groupSize, (fittingGroups<groupSize, resident>))
    entry(Arguments... arguments) {
#if __CUDA_ARCH__ >= 900
    // The grid may have been started early (see CudaDevice::launch), and lets the next one do the same.
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    stage(arguments...);
}

/// A fast kernel that needs over 48 KiB of local memory declares it `extern __shared__`, and sets this.
template <auto stage>
inline constexpr int wideLocalBytes = 0;

template <class Signature>
struct Entry;

template <class... Arguments>
struct Entry<void(Arguments...)> {
    template <auto stage, int groupSize, int resident>
    static CudaKernel of() {
        return {reinterpret_cast<const void*>(entry<stage, groupSize, resident, Arguments...>), groupSize,
                wideLocalBytes<stage>};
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
