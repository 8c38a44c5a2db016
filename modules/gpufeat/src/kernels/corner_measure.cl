#pragma once

// From the sums of gradient products over a block to a corner response.

#include "kernels/border.cl"
#include "kernels/corner_response.h"

BEGIN_SHARED_TYPES

typedef struct {
    float xx;
    float xy;
    float yy;
} Moments;

DEVICE Moments momentsOf(float xx, float xy, float yy) {
    const Moments moments = {xx, xy, yy};
    return moments;
}

DEVICE Moments addMoments(Moments a, Moments b) { return momentsOf(a.xx + b.xx, a.xy + b.xy, a.yy + b.yy); }

DEVICE Moments addGradient(Moments sum, float dx, float dy) {
    return momentsOf(fma(dx, dx, sum.xx), fma(dx, dy, sum.xy), fma(dy, dy, sum.yy));
}

DEVICE float harrisOf(Moments m, float k) {
    const float trace = m.xx + m.yy;
    return fma(-k * trace, trace, m.xx * m.yy - m.xy * m.xy);
}

DEVICE float twiceMinEigenvalueOf(Moments m) {
    const float apart = m.xx - m.yy;
    const float square = fma(4.0f * m.xy, m.xy, apart * apart);
    // Unlike sqrtRounded this has no branch. Newton's step makes a straight edge's response exactly 0.
    const float inverse = native_rsqrt(fmax(square, 0x1p-126f));
    const float rough = square * inverse;
    return m.xx + m.yy - fma(fma(-rough, rough, square), 0.5f * inverse, rough);
}

DEVICE float responseSample(GLOBAL const uchar* row, int x, bool isFloat) {
    return isFloat ? ((GLOBAL const float*)row)[x] : convert_float_rte((int)row[x]);
}

DEVICE GLOBAL float* responseRow(GLOBAL uchar* output, Rows rows, int y) {
    return (GLOBAL float*)(output + rows.offset + y * rows.step);
}

END_SHARED_TYPES
