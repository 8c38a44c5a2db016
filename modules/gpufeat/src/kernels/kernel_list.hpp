#pragma once

// Every shared kernel and the file that holds it. cuda/kernels.cu includes the same files.
#define GPUFEAT_KERNELS(X)                                                                                   \
    X(packDescriptors, "pack_descriptors")                                                                   \
    X(searchNeighbours, "search_neighbours")                                                                 \
    X(mergeNeighbours, "merge_neighbours")                                                                   \
    X(selectNeighbours, "select_neighbours")                                                                 \
    X(testMatches, "test_matches")                                                                           \
    X(listMatches, "list_matches")                                                                           \
    X(findExtremes, "find_extremes")                                                                         \
    X(importGray, "import_gray")                                                                             \
    X(buildPyramid, "build_pyramid")                                                                         \
    X(findCorners, "find_corners")                                                                           \
    X(shortlistCorners, "shortlist_corners")                                                                 \
    X(selectCorners, "select_corners")                                                                       \
    X(orientCorners, "orient_corners")                                                                       \
    X(describePatches, "describe_patches")                                                                   \
    X(blurLevels, "blur_levels")                                                                             \
    X(blurAnyLevels, "blur_any_levels")                                                                      \
    X(exportLevel, "export_level")                                                                           \
    X(refineExtrema, "refine_extrema")                                                                       \
    X(orientExtrema, "orient_extrema")                                                                       \
    X(orientKeypoints, "orient_keypoints")                                                                   \
    X(tallyKeypoints, "tally_keypoints")                                                                     \
    X(bandKeypoints, "band_keypoints")                                                                       \
    X(placeKeypoints, "place_keypoints")                                                                     \
    X(describeKeypoints, "describe_keypoints")

// Kernels for CUDA on sm_80 and later, in cuda/fast_kernels.cu. Ask Job::hasFastKernels() first.
#define GPUFEAT_FAST_KERNELS(X)                                                                              \
    X(reduceFloats128, )                                                                                     \
    X(reduceFloats256, )                                                                                     \
    X(searchBits256Narrow, )                                                                                 \
    X(searchBits256Wide, )                                                                                   \
    X(searchBits512Narrow, )                                                                                 \
    X(searchBits512Wide, )                                                                                   \
    X(searchBytes128Narrow, )                                                                                \
    X(searchBytes128Wide, )                                                                                  \
    X(searchFloats128Narrow, )                                                                               \
    X(searchFloats128Wide, )                                                                                 \
    X(searchFloats256Narrow, )                                                                               \
    X(searchFloats256Wide, )

namespace cv::gpufeat::impl {

#define GPUFEAT_ENUMERATOR(function, file) function,
enum class Kernel { GPUFEAT_KERNELS(GPUFEAT_ENUMERATOR) GPUFEAT_FAST_KERNELS(GPUFEAT_ENUMERATOR) };
#undef GPUFEAT_ENUMERATOR

struct KernelName {
    const char* function;
    const char* file;
};

#define GPUFEAT_NAME(function, file) {#function, file},
inline constexpr KernelName kernelNames[] = {GPUFEAT_KERNELS(GPUFEAT_NAME)};
#undef GPUFEAT_NAME

} // namespace cv::gpufeat::impl
