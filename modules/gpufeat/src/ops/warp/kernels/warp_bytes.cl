// The linear warps of 8-bit images, with a kernel for each number of channels and each kind of mapping.

#include "ops/warp/kernels/warp_tile.cl"

#define BYTE_WARP_KERNELS(name, kind, resident)                                                              \
    WARP_KERNEL(name##C1, SAMPLE_8U, 2, 1, KIND_BIT(kind), resident)                                         \
    WARP_KERNEL(name##C3, SAMPLE_8U, 2, 3, KIND_BIT(kind), resident)                                         \
    WARP_KERNEL(name##C4, SAMPLE_8U, 2, 4, KIND_BIT(kind), (resident)*3 / 4)

BYTE_WARP_KERNELS(warpBytes, SURFACE, 8)
BYTE_WARP_KERNELS(remapBytes, MAPS, 8)
BYTE_WARP_KERNELS(warpAffineBytes, AFFINE, 8)
BYTE_WARP_KERNELS(warpPerspectiveBytes, PERSPECTIVE, 6)
