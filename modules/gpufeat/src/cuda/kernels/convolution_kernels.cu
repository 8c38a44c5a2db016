#include "cuda/entry.cuh"

#include "convolution/kernels.hpp"

#include "kernels/convolution/convolve_directly.cl"
#include "kernels/convolution/convolve_strips.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
