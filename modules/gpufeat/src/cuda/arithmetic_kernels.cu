#include "cuda/entry.cuh"

#include "arithmetic/kernels.hpp"

#include "cuda/sum_gray_bytes.cuh"
#include "kernels/integrate_tiles.cl"
#include "kernels/multiply_spectra.cl"
#include "kernels/tally_samples.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_ARITHMETIC_KERNELS)
GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_ARITHMETIC_KERNELS)
