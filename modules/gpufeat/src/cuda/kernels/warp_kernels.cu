#include "cuda/entry.cuh"

#include "warp/kernels.hpp"

#include "kernels/warp/build_maps.cl"
#include "kernels/warp/warp_any_image.cl"
#include "kernels/warp/warp_image.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_WARP_KERNELS)
