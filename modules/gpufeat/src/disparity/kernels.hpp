#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_DISPARITY_KERNELS(X)                                                                         \
    X(paintDisparities, "paint_disparities")                                                                 \
    X(forgetLowest, "reproject")                                                                             \
    X(findLowestDisparity, "reproject")                                                                      \
    X(reprojectToQuads, "reproject")                                                                         \
    X(reproject, "reproject")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_DISPARITY_KERNELS)
