#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_DISPARITY_KERNELS(X)                                                                         \
    X(paintDisparities, "disparity/paint_disparities")                                                       \
    X(forgetLowest, "disparity/reproject")                                                                   \
    X(findLowestDisparity, "disparity/reproject")                                                            \
    X(reprojectToQuads, "disparity/reproject")                                                               \
    X(reproject, "disparity/reproject")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_DISPARITY_KERNELS)
