#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "kernels/blur_any_levels.cl"
#include "kernels/blur_levels.cl"
#include "kernels/export_level.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_SCALE_SPACE_KERNELS)
