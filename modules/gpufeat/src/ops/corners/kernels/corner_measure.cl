#pragma once

// From the sums of gradient products over a block to a corner response.

#include "ops/corners/kernels/corner_response.h"
#include "primitives/resampling/kernels/border.cl"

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

/// Sums for 4 neighbours in a row.
typedef struct {
    Moments at[4];
} MomentQuad;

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

/// borderIndex() with no branch, for less than `length` steps outside.
DEVICE int nearBorderIndex(int index, int length, int border) {
    const int edge = clamp(index, 0, length - 1);
    const int mirrored = 2 * edge - index + (border != EDGE_REFLECT ? 0 : index < 0 ? -1 : 1);
    return index == edge || border == EDGE_REPLICATE ? edge : border == EDGE_CONSTANT ? -1 : mirrored;
}

/// The position is in the source. An index of -1 gives 0.
DEVICE float responseSample(GLOBAL const uchar* source, ResponseParams p, int x, int y, bool isFloat) {
    GLOBAL const uchar* row = source + p.source.offset + (uint)max(y, 0) * p.source.step;
    const float sample =
        isFloat ? ((GLOBAL const float*)row)[max(x, 0)] : convert_float_rte((int)row[max(x, 0)]);
    return (x | y) < 0 ? 0.0f : sample;
}

DEVICE float4 quadOf(const float* values) {
    const float4 quad = {values[0], values[1], values[2], values[3]};
    return quad;
}

DEVICE GLOBAL uchar* responseAt(GLOBAL uchar* output, Rows rows, int x, int y) {
    return output + (rows.offset + (uint)y * rows.step + (uint)x * 4);
}

DEVICE bool takesQuads(Rows output) { return (output.offset | output.step) % 16 == 0; }

/// Those of 4 values from column `x` on that are in the image. `isWhole`: all are, and the output takes
/// quads.
DEVICE void storeResponses(GLOBAL uchar* to, float4 quad, ResponseParams p, int x, bool isWhole) {
    const float responses[4] = {quad.x, quad.y, quad.z, quad.w};
    if (isWhole) {
        streamQuad((GLOBAL float4*)to, quad);
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i)
            if (x + i < p.width)
                ((GLOBAL float*)to)[i] = responses[i];
    }
}
