#include "primitives/fourier/kernels/double_numbers.cl"

#include "ops/fourier/kernels/phase_correlation.cl"

PHASE_KERNELS(Doubles)
