#include "cuda/entry.cuh"

#include "disparity/kernels.hpp"

#include "kernels/disparity/paint_disparities.cl"
#include "kernels/disparity/reproject.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_DISPARITY_KERNELS)
