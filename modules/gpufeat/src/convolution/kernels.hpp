#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_CONVOLUTION_KERNELS(X)                                                                       \
    X(correlateDirectly, "correlate_directly")                                                               \
    X(cutTiles, "correlate_tiles")                                                                           \
    X(weighSpectra, "correlate_tiles")                                                                       \
    X(pasteTiles, "correlate_tiles")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
