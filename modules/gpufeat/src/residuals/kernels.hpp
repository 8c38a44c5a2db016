#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_RESIDUAL_KERNELS(X)                                                                          \
    X(countFloatResiduals, "count_residuals")                                                                \
    X(countDoubleResiduals, "count_residuals")                                                               \
    X(moveResidualCounts, "count_residuals")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_RESIDUAL_KERNELS)
