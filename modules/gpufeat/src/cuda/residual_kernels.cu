#include "cuda/entry.cuh"

#include "residuals/kernels.hpp"

#include "kernels/count_residuals.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_RESIDUAL_KERNELS)
