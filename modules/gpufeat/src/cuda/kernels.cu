#include "cuda/entry.cuh"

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

#include "kernels/list_matches.cl"
#include "kernels/merge_neighbours.cl"
#include "kernels/pack_descriptors.cl"
#include "kernels/search_neighbours.cl"
#include "kernels/select_neighbours.cl"
#include "kernels/test_matches.cl"

#include <iterator>

namespace cv::gpufeat::impl {

CudaKernel cudaKernel(Kernel kernel) {
    static const CudaKernel kernels[] = {GPUFEAT_KERNELS(GPUFEAT_ENTRY)};
    const auto index = static_cast<size_t>(kernel);
    return index < std::size(kernels) ? kernels[index] : fastCudaKernel(index - std::size(kernels));
}

} // namespace cv::gpufeat::impl
