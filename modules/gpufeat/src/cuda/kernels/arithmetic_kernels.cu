#include "cuda/entry.cuh"

#include "arithmetic/kernels.hpp"

#include "kernels/arithmetic/integrate_tiles.cl"
#include "kernels/arithmetic/multiply_spectra.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_ARITHMETIC_KERNELS)
