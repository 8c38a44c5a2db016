#include "cuda/entry.cuh"

#include "orb/kernels.hpp"

#include "kernels/orb/claim_boxes.cl"
#include "kernels/orb/describe_patches.cl"
#include "kernels/orb/find_corners.cl"
#include "kernels/orb/orient_corners.cl"
#include "kernels/orb/select_corners.cl"
#include "kernels/orb/shortlist_corners.cl"
#include "kernels/orb/shortlist_spread.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_ORB_KERNELS)
