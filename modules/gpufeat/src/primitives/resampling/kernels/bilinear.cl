#pragma once

// Bilinear interpolation of bytes, with weights in 256ths.

#include "primitives/pyramid/kernels/pyramid.h"

typedef struct {
    int first;
    int second;
    uint weight;
} Tap;

DEVICE Tap unpackTap(uint packed, int stride) {
    const uint weight = packed & ((1 << TAP_WEIGHT_BITS) - 1);
    const int first = (packed >> TAP_WEIGHT_BITS) * stride;
    // Without weight there may be no next pixel.
    const Tap tap = {first, weight ? first + stride : first, weight};
    return tap;
}

/// Exact, with 16 bits of fraction.
DEVICE uint interpolate(uint topLeft, uint topRight, uint bottomLeft, uint bottomRight, Tap column, Tap row) {
    const uint top = topLeft * (256 - column.weight) + topRight * column.weight;
    const uint bottom = bottomLeft * (256 - column.weight) + bottomRight * column.weight;
    return top * (256 - row.weight) + bottom * row.weight;
}

// A macro, because OpenCL 1.2 has no pointer that can be both global and local.
#define INTERPOLATE_AT(source, column, row)                                                                  \
    interpolate((source)[(row).first + (column).first], (source)[(row).first + (column).second],             \
                (source)[(row).second + (column).first], (source)[(row).second + (column).second], column,   \
                row)
