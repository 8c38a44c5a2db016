#include "cuda/kernels.hpp"

#include "cuda/dialect.cuh"

#include "kernels/band_keypoints.cl"
#include "kernels/blur_any_levels.cl"
#include "kernels/blur_levels.cl"
#include "kernels/build_pyramid.cl"
#include "kernels/describe_keypoints.cl"
#include "kernels/describe_patches.cl"
#include "kernels/export_level.cl"
#include "kernels/find_corners.cl"
#include "kernels/find_extremes.cl"
#include "kernels/import_gray.cl"
#include "kernels/orient_corners.cl"
#include "kernels/orient_extrema.cl"
#include "kernels/orient_keypoints.cl"
#include "kernels/place_keypoints.cl"
#include "kernels/refine_extrema.cl"
#include "kernels/select_corners.cl"
#include "kernels/shortlist_corners.cl"
#include "kernels/tally_keypoints.cl"

namespace cv::gpufeat::impl {
namespace {

template <auto stage, int groupSize, int resident, class... Arguments>
__global__ void __launch_bounds__(groupSize, resident) entry(Arguments... arguments) {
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

} // namespace

CudaKernel cudaKernel(Kernel kernel) {
#define GPUFEAT_ENTRY(name, file) Entry<decltype(name)>::of<name, name##GroupSize, name##Resident>(),
    static const CudaKernel kernels[] = {GPUFEAT_KERNELS(GPUFEAT_ENTRY)};
    return kernels[static_cast<int>(kernel)];
}

} // namespace cv::gpufeat::impl
