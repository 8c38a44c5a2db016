#include "cuda/entry.cuh"

#include "corners/kernels.hpp"

#include "kernels/corners/respond_any_block.cl"
#include "kernels/corners/respond_small_block.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_CORNER_RESPONSE_KERNELS)
