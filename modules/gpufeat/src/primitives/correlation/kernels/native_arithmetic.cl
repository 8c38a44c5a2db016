#pragma once

// What the transforms ask of a precision that the device has instructions for.

#define UNROLL_STEPS UNROLL
/// The way back multiplies by a tile's area. This much of that is undone in the template's spectrum.
#define TEMPLATE_SCALE (1.0f / FFT_LENGTH / FFT_LENGTH)

#define NATIVE_ARITHMETIC(Number)                                                                            \
    typedef Number Real;                                                                                     \
    DEVICE Real realOf(float value) { return value; }                                                        \
    DEVICE Real realNegated(Real a) { return -a; }                                                           \
    DEVICE Real realSum(Real a, Real b) { return a + b; }                                                    \
    DEVICE Real realDifference(Real a, Real b) { return a - b; }                                             \
    DEVICE Real realProduct(Real a, Real b) { return a * b; }                                                \
    DEVICE Real realFma(Real a, Real b, Real c) { return fma(a, b, c); }                                     \
    DEVICE Real realScaled(Real a, float powerOfTwo) { return a * powerOfTwo; }                              \
    DEVICE Real realPart(Complex a) { return a.x; }                                                          \
    DEVICE Real imaginaryPart(Complex a) { return a.y; }                                                     \
    DEVICE Complex complexOf(Real real, Real imaginary) {                                                    \
        Complex number;                                                                                      \
        number.x = real;                                                                                     \
        number.y = imaginary;                                                                                \
        return number;                                                                                       \
    }
