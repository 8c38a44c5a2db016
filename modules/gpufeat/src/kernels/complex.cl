#pragma once

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// a times b, or times its conjugate, in float precision.
DEVICE float2 multiplyComplex(float2 a, float2 b, bool conjugatesB) {
    const float imaginary = conjugatesB ? -b.y : b.y;
    float2 product;
    product.x = fma(a.x, b.x, -a.y * imaginary);
    product.y = fma(a.x, imaginary, a.y * b.x);
    return product;
}

END_SHARED_TYPES
