#include "cuda/entry.cuh"

#include "convolution/kernels.hpp"

#include "kernels/correlate_directly.cl"
#include "kernels/correlate_tiles.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
