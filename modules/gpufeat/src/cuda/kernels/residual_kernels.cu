#include "cuda/entry.cuh"

#include "residuals/kernels.hpp"

#include "kernels/residuals/count_residuals.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_RESIDUAL_KERNELS)
