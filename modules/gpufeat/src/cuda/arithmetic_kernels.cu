#include "cuda/entry.cuh"

#include "arithmetic/kernels.hpp"

#include "kernels/integrate_tiles.cl"
#include "kernels/multiply_spectra.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_ARITHMETIC_KERNELS)
