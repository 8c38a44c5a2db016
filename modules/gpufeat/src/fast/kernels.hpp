#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_FAST_CORNER_KERNELS(X)                                                                       \
    X(fillSegments8, "fill_segments")                                                                        \
    X(fillSegments12, "fill_segments")                                                                       \
    X(fillSegments16, "fill_segments")                                                                       \
    X(joinSegments, "join_segments")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FAST_CORNER_KERNELS)
