// The linear warps of the usual images with more than 8 bits, from maps or from a matrix.

#include "ops/warp/kernels/warp_tile.cl"

PLANE_WARP_KERNELS(WordsC1, SAMPLE_16U, 2, 1, 8)
PLANE_WARP_KERNELS(FloatsC1, SAMPLE_32F, 2, 1, 8)
PLANE_WARP_KERNELS(FloatsC3, SAMPLE_32F, 2, 3, 6)
