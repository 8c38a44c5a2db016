#pragma once

// Chooses pairs of floats for the transforms that are included after it, for devices whose doubles are slow
// or missing. A number is the sum of its pair, which holds about 48 bits: x is what plain floats would give,
// and y collects their rounding errors. double_precision.cl says what the names mean.

#include "primitives/numbers/kernels/doubles.cl"

typedef float2 Real;
typedef float4 WideComplex;
#define Complex WideComplex // a macro, so that the build can show the host a kernel's real parameter types
#define SQRT_OF_HALF pairOf(0x1.6a09e6p-1f, 0x1.9fcef4p-27f)

#define HAS_COSTLY_PRODUCTS
// The code of all three steps would overflow an instruction cache.
#define UNROLL_STEPS UNROLL_BY(1)
// Scaling down first would make the errors of small numbers underflow.
#define TEMPLATE_SCALE 1.0f
// The largest error measured is 1.1e-14, on periodic images under a template that fills the transform.
#define RELATIVE_ROUNDING 4e-14f
#define UNDERFLOW_ROUNDING 0x1p-96f

typedef float Rough;

DEVICE Real pairOf(float leading, float error) {
    Real pair;
    pair.x = leading;
    pair.y = error;
    return pair;
}

/// Knuth's sum, which is exact.
DEVICE Real twoSum(float a, float b) {
    const float sum = a + b;
    const float shareOfB = sum - a;
    return pairOf(sum, (a - (sum - shareOfB)) + (b - shareOfB));
}

DEVICE Real realOf(float value) { return pairOf(value, 0.0f); }
DEVICE Real realNegated(Real a) { return pairOf(-a.x, -a.y); }
DEVICE Real realScaled(Real a, float powerOfTwo) { return pairOf(a.x * powerOfTwo, a.y * powerOfTwo); }

DEVICE Real realSum(Real a, Real b) {
    const Real sum = twoSum(a.x, b.x);
    return pairOf(sum.x, sum.y + (a.y + b.y));
}

DEVICE Real realDifference(Real a, Real b) { return realSum(a, realNegated(b)); }

DEVICE Real realProduct(Real a, Real b) {
    const float product = a.x * b.x;
    return pairOf(product, fma(a.y, b.x, fma(a.x, b.y, fma(a.x, b.x, -product))));
}

/// Only this moves the collected errors into x, which is often enough to keep y small.
DEVICE Real realFma(Real a, Real b, Real c) {
    const Real sum = realSum(realProduct(a, b), c);
    const float leading = sum.x + sum.y;
    return pairOf(leading, sum.y - (leading - sum.x));
}

DEVICE Real realPart(Complex a) { return pairOf(a.x, a.y); }
DEVICE Real imaginaryPart(Complex a) { return pairOf(a.z, a.w); }

DEVICE Complex complexOf(Real real, Real imaginary) {
    Complex number;
    number.x = real.x;
    number.y = real.y;
    number.z = imaginary.x;
    number.w = imaginary.y;
    return number;
}

DEVICE Rough roughOf(Real a) { return a.x + a.y; }

DEVICE Real realOfDouble(Offset bits) {
    const float leading = floatOfDouble(bits);
    return pairOf(leading, floatOfDouble(doubleDifference(bits, doubleOfFloat(leading))));
}

DEVICE Real nearestWhole(Real a) {
    const float leading = rint(a.x);
    return pairOf(leading, rint((a.x - leading) + a.y));
}

DEVICE Offset bitsOfNearestWhole(Real a) {
    const Real whole = nearestWhole(a);
    return (Offset)((Long)whole.x + (Long)whole.y);
}
