#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_IMAGE_KERNELS(X)                                                                             \
    X(findExtremes, "find_extremes")                                                                         \
    X(importGray, "import_gray")                                                                             \
    X(buildPyramid, "build_pyramid")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_IMAGE_KERNELS)
