#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_FEATURE_KERNELS(X)                                                                           \
    X(zeroUnusedRows, "features/copy_rows")                                                                  \
    X(copyValidRows, "features/copy_rows")                                                                   \
    X(keepStrongest, "features/keep_strongest")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FEATURE_KERNELS)
