#include "cuda/entry.cuh"

#include "orb/kernels.hpp"

#include "kernels/claim_boxes.cl"
#include "kernels/describe_patches.cl"
#include "kernels/find_corners.cl"
#include "kernels/orient_corners.cl"
#include "kernels/select_corners.cl"
#include "kernels/shortlist_corners.cl"
#include "kernels/shortlist_spread.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_ORB_KERNELS)
