#include "cuda/entry.cuh"

#include "convolution/kernels.hpp"

#include "kernels/convolve_strips.cl"
#include "kernels/correlate_directly.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
