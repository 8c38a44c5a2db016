#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "kernels/band_keypoints.cl"
#include "kernels/describe_keypoints.cl"
#include "kernels/orient_extrema.cl"
#include "kernels/orient_keypoints.cl"
#include "kernels/place_keypoints.cl"
#include "kernels/refine_extrema.cl"
#include "kernels/tally_keypoints.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_SIFT_KERNELS)
