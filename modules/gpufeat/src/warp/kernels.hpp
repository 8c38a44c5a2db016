#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_WARP_KERNELS(X)                                                                              \
    X(buildMaps, "build_maps")                                                                               \
    X(warpNearest8, "warp_image")                                                                            \
    X(warpNearest16, "warp_image")                                                                           \
    X(warpNearest32, "warp_image")                                                                           \
    X(warpLinear8U, "warp_image")                                                                            \
    X(warpLinear8UC3, "warp_image")                                                                          \
    X(warpLinear8UC4, "warp_image")                                                                          \
    X(warpLinear8UC1, "warp_image")                                                                          \
    X(warpLinear16U, "warp_image")                                                                           \
    X(warpLinear16S, "warp_image")                                                                           \
    X(warpLinear32F, "warp_image")                                                                           \
    X(warpCubic8U, "warp_image")                                                                             \
    X(warpCubic16U, "warp_image")                                                                            \
    X(warpCubic16S, "warp_image")                                                                            \
    X(warpCubic32F, "warp_image")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_WARP_KERNELS)
