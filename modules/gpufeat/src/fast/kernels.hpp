#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_FAST_CORNER_KERNELS(X)                                                                       \
    X(fillSegments8, "fast/fill_segments")                                                                   \
    X(fillSegments12, "fast/fill_segments")                                                                  \
    X(fillSegments16, "fast/fill_segments")                                                                  \
    X(joinSegments, "fast/join_segments")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FAST_CORNER_KERNELS)
