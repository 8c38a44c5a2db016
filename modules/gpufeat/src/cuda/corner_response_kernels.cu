#include "cuda/entry.cuh"

#include "corners/kernels.hpp"

#include "kernels/respond_any_block.cl"
#include "kernels/respond_small_block.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_CORNER_RESPONSE_KERNELS)
