#include "cuda/entry.cuh"

#include "disparity/kernels.hpp"

#include "kernels/paint_disparities.cl"
#include "kernels/reproject.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_DISPARITY_KERNELS)
