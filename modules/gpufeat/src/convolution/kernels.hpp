#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_CONVOLUTION_KERNELS(X)                                                                       \
    X(convolveDirectly, "convolve_directly")                                                                 \
    X(transformChannelRows, "convolve_strips")                                                               \
    X(transformWeightRows, "convolve_strips")                                                                \
    X(transformWeightColumns, "convolve_strips")                                                             \
    X(weighColumns, "convolve_strips")                                                                       \
    X(weighColumnsCarefully, "convolve_strips")                                                              \
    X(restoreChannelRows, "convolve_strips")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
