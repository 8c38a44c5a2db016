#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "kernels/sift/band_keypoints.cl"
#include "kernels/sift/describe_keypoints.cl"
#include "kernels/sift/orient_extrema.cl"
#include "kernels/sift/orient_keypoints.cl"
#include "kernels/sift/place_keypoints.cl"
#include "kernels/sift/refine_extrema.cl"
#include "kernels/sift/relist_dense_keypoints.cl"
#include "kernels/sift/tally_keypoints.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_SIFT_KERNELS)
