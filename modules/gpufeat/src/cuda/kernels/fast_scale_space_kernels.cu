#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "cuda/kernels/blur_fused_levels.cuh"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_SCALE_SPACE_KERNELS)
