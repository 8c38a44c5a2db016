#pragma once

// Four complex transforms of 512 numbers in a group, in three Stockham steps of radix 8. Thread 4t + f holds
// elements t, t + 64, ... of transform f, both before and after. Include a precision first.

#include "primitives/correlation/kernels/strips.h"

enum { FFT_SPAN = FFT_LENGTH / 8 };

DEVICE int transformOfThread(void) { return threadIndex() % STRIP_LINES; }
DEVICE int elementOfThread(int index) { return threadIndex() / STRIP_LINES + FFT_SPAN * index; }

DEVICE Complex complexZero(void) { return complexOf(realOf(0.0f), realOf(0.0f)); }

DEVICE Complex complexSum(Complex a, Complex b) {
    return complexOf(realSum(realPart(a), realPart(b)), realSum(imaginaryPart(a), imaginaryPart(b)));
}

DEVICE Complex complexDifference(Complex a, Complex b) {
    return complexOf(realDifference(realPart(a), realPart(b)),
                     realDifference(imaginaryPart(a), imaginaryPart(b)));
}

DEVICE Complex complexProduct(Complex a, Complex b) {
    return complexOf(
        realFma(realPart(a), realPart(b), realProduct(realNegated(imaginaryPart(a)), imaginaryPart(b))),
        realFma(realPart(a), imaginaryPart(b), realProduct(imaginaryPart(a), realPart(b))));
}

DEVICE void butterfly(Complex* v, int a, int b) {
    const Complex difference = complexDifference(v[a], v[b]);
    v[a] = complexSum(v[a], v[b]);
    v[b] = difference;
}

DEVICE Complex timesMinusI(Complex a) { return complexOf(imaginaryPart(a), realNegated(realPart(a))); }

DEVICE Complex timesEighthTurn(Complex a) {
    return complexOf(realProduct(realSum(realPart(a), imaginaryPart(a)), SQRT_OF_HALF),
                     realProduct(realDifference(imaginaryPart(a), realPart(a)), SQRT_OF_HALF));
}

DEVICE void transformEight(Complex* v) {
    UNROLL
    for (int i = 0; i < 4; ++i)
        butterfly(v, i, i + 4);
    v[5] = timesEighthTurn(v[5]);
    v[6] = timesMinusI(v[6]);
    v[7] = timesMinusI(timesEighthTurn(v[7]));
    UNROLL
    for (int first = 0; first < 8; first += 4) {
        butterfly(v, first, first + 2);
        butterfly(v, first + 1, first + 3);
        v[first + 3] = timesMinusI(v[first + 3]);
        butterfly(v, first, first + 1);
        butterfly(v, first + 2, first + 3);
    }
    // From bit-reversed order.
    const Complex fourth = v[1];
    const Complex sixth = v[3];
    v[1] = v[4];
    v[3] = v[6];
    v[4] = fourth;
    v[6] = sixth;
}

/// Multiplies v[i] by the root of index i * step.
DEVICE void twiddle(Complex* v, GLOBAL const Complex* roots, int step) {
    Complex powers[8];
#ifdef HAS_COSTLY_PRODUCTS
    UNROLL
    for (int i = 1; i < 8; ++i)
        powers[i] = roots[i * step];
#else
    powers[1] = roots[step];
    powers[2] = roots[2 * step];
    powers[4] = roots[4 * step];
    powers[3] = complexProduct(powers[2], powers[1]);
    UNROLL
    for (int i = 5; i < 8; ++i)
        powers[i] = complexProduct(powers[4], powers[i - 4]);
#endif
    UNROLL
    for (int i = 1; i < 8; ++i)
        v[i] = complexProduct(v[i], powers[i]);
}

/// Neighbouring threads' elements get cells in different banks.
DEVICE int cellOf(int element) { return (element ^ (element >> 3 & 3)) * STRIP_LINES + transformOfThread(); }

DEVICE void exchange(Complex* v, LOCAL Complex* cells, int stride) {
    const int t = elementOfThread(0);
    syncGroup();
    UNROLL
    for (int i = 0; i < 8; ++i)
        cells[cellOf(t / stride * stride * 8 + t % stride + i * stride)] = v[i];
    syncGroup();
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = cells[cellOf(t) + i * FFT_SPAN * STRIP_LINES];
}

/// @param roots exp(-2 pi i k / 512).
DEVICE void transform512(Complex* v, GLOBAL const Complex* roots, LOCAL Complex* cells) {
    transformEight(v);
    UNROLL_STEPS
    for (int step = 0; step < 2; ++step) {
        exchange(v, cells, step == 0 ? 1 : 8);
        twiddle(v, roots, step == 0 ? elementOfThread(0) % 8 * 8 : elementOfThread(0));
        transformEight(v);
    }
}
