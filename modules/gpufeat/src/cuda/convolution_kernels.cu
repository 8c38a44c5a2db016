#include "cuda/entry.cuh"

#include "convolution/kernels.hpp"

#include "kernels/convolve_directly.cl"
#include "kernels/convolve_strips.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
