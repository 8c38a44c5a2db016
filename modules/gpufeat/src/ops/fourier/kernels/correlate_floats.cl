#include "primitives/fourier/kernels/float_numbers.cl"

#include "ops/fourier/kernels/phase_correlation.cl"

PHASE_KERNELS(Floats)
