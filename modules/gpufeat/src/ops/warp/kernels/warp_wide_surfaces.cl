// The linear warps of the usual images with more than 8 bits, onto a surface.

#include "ops/warp/kernels/warp_tile.cl"

WARP_KERNEL(warpWordsC3, SAMPLE_16U, 2, 3, KIND_BIT(SURFACE), 6)
WARP_KERNEL(warpShortsC3, SAMPLE_16S, 2, 3, KIND_BIT(SURFACE), 6)
WARP_KERNEL(warpFloatsC1, SAMPLE_32F, 2, 1, KIND_BIT(SURFACE), 8)
WARP_KERNEL(warpFloatsC3, SAMPLE_32F, 2, 3, KIND_BIT(SURFACE), 6)
