#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "cuda/blur_fused_levels.cuh"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_SCALE_SPACE_KERNELS)
