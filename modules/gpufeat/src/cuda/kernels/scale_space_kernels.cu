#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "kernels/sift/blur_any_levels.cl"
#include "kernels/sift/blur_levels.cl"
#include "kernels/sift/export_level.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_SCALE_SPACE_KERNELS)
