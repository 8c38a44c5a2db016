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

DEVICE Moments scaleMoments(Moments sum, float scale) {
    return momentsOf(sum.xx * scale, sum.xy * scale, sum.yy * scale);
}

DEVICE float harrisOf(Moments sum, float scale, float k) {
    const Moments m = scaleMoments(sum, scale);
    const float trace = m.xx + m.yy;
    return fma(-k * trace, trace, m.xx * m.yy - m.xy * m.xy);
}

DEVICE float minEigenvalueOf(Moments sum, float scale) {
    const Moments halved = scaleMoments(sum, 0.5f * scale);
    const float apart = halved.xx - halved.yy;
    const float xy = sum.xy * scale;
    return halved.xx + halved.yy - sqrtRounded(fma(xy, xy, apart * apart));
}

DEVICE float responseSample(GLOBAL const uchar* row, int x, bool isFloat) {
    return isFloat ? ((GLOBAL const float*)row)[x] : convert_float_rte((int)row[x]);
}

DEVICE GLOBAL float* responseRow(GLOBAL uchar* output, Rows rows, int y) {
    return (GLOBAL float*)(output + rows.offset + y * rows.step);
}

END_SHARED_TYPES
