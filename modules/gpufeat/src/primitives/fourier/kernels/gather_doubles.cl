#include "primitives/fourier/kernels/double_numbers.cl"

#include "primitives/fourier/kernels/gather.cl"

GATHER_KERNELS(Doubles)
