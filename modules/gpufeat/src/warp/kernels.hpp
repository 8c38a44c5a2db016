#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_WARP_KERNELS(X)                                                                              \
    X(buildMaps, "warp/build_maps")                                                                          \
    X(warpAnyImage, "warp/warp_any_image")                                                                   \
    X(warpNearest8, "warp/warp_image")                                                                       \
    X(warpNearest16, "warp/warp_image")                                                                      \
    X(warpNearest32, "warp/warp_image")                                                                      \
    X(warpLinear8U, "warp/warp_image")                                                                       \
    X(warpLinear8UC3, "warp/warp_image")                                                                     \
    X(warpLinear8UC4, "warp/warp_image")                                                                     \
    X(warpLinear8UC1, "warp/warp_image")                                                                     \
    X(warpLinear16U, "warp/warp_image")                                                                      \
    X(warpLinear16S, "warp/warp_image")                                                                      \
    X(warpLinear32F, "warp/warp_image")                                                                      \
    X(warpCubic8U, "warp/warp_image")                                                                        \
    X(warpCubic16U, "warp/warp_image")                                                                       \
    X(warpCubic16S, "warp/warp_image")                                                                       \
    X(warpCubic32F, "warp/warp_image")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_WARP_KERNELS)
