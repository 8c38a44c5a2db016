#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_CONVOLUTION_KERNELS(X)                                                                       \
    X(convolveDirectly, "convolution/convolve_directly")                                                     \
    X(repairConvolution, "convolution/convolve_directly")                                                    \
    X(transformChannelRows, "convolution/convolve_strips")                                                   \
    X(transformWeightRows, "convolution/convolve_strips")                                                    \
    X(transformWeightColumns, "convolution/convolve_strips")                                                 \
    X(weighColumns, "convolution/convolve_strips")                                                           \
    X(weighColumnsCarefully, "convolution/convolve_strips")                                                  \
    X(restoreChannelRows, "convolution/convolve_strips")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_CONVOLUTION_KERNELS)
