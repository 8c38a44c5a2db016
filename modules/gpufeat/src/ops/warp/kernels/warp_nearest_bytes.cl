// The warps of 8-bit images and masks to their nearest pixels, from maps or from a matrix.

#include "ops/warp/kernels/warp_tile.cl"

PLANE_WARP_KERNELS(NearestC1, SAMPLE_8U, 1, 1, 8)
PLANE_WARP_KERNELS(NearestC3, SAMPLE_8U, 1, 3, 8)
