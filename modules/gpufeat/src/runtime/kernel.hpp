#pragma once

namespace cv::gpufeat::impl {

struct CudaKernel {
    const void* entry;
    int groupSize;
    int wideLocalBytes = 0;
};

/// What each back end needs to find a kernel.
struct Kernel {
    const char* function;
    const char* file; ///< In src/kernels, without ".cl". Empty for a fast kernel, which is for CUDA alone.
    CudaKernel (*onCuda)();
};

} // namespace cv::gpufeat::impl

#ifdef GPUFEAT_HAVE_CUDA
#define GPUFEAT_DECLARE_KERNEL(name, file)                                                                   \
    CudaKernel name##OnCuda();                                                                               \
    inline constexpr Kernel name{#name, file, name##OnCuda};
#else
#define GPUFEAT_DECLARE_KERNEL(name, file) inline constexpr Kernel name{#name, file, nullptr};
#endif

/// Makes kernel::name for each X(name, "file") of a family's list. Its .cu has GPUFEAT_DEFINE_KERNELS.
#define GPUFEAT_DECLARE_KERNELS(list)                                                                        \
    namespace cv::gpufeat::impl::kernel {                                                                    \
    list(GPUFEAT_DECLARE_KERNEL)                                                                             \
    }
