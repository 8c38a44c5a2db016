#include "cuda/entry.cuh"

#include "warp/kernels.hpp"

#include "kernels/build_maps.cl"
#include "kernels/warp_image.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_WARP_KERNELS)
