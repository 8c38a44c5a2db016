#include "primitives/fourier/kernels/float_numbers.cl"

#include "primitives/fourier/kernels/gather.cl"

GATHER_KERNELS(Floats)
