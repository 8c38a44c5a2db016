#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_RESIDUAL_KERNELS(X)                                                                          \
    X(clearResidualCounts, "count_residuals")                                                                \
    X(countFloatResiduals, "count_residuals")                                                                \
    X(countDoubleResiduals, "count_residuals")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_RESIDUAL_KERNELS)
