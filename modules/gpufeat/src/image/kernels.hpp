#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_IMAGE_KERNELS(X)                                                                             \
    X(findExtremes, "image/find_extremes")                                                                   \
    X(importGray, "image/import_gray")                                                                       \
    X(buildPyramid, "image/build_pyramid")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_IMAGE_KERNELS)
