#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_RESIDUAL_KERNELS(X)                                                                          \
    X(countFloatResiduals, "residuals/count_residuals")                                                      \
    X(countDoubleResiduals, "residuals/count_residuals")                                                     \
    X(moveResidualCounts, "residuals/count_residuals")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_RESIDUAL_KERNELS)
