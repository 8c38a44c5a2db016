#pragma once

// Angles with the same bits as on the CPU. One unit of error in a sine can move a sample by a pixel.

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

// cv::fastAtan2's odd polynomial, in radians.
#define ATAN_1 0.9997878412794807f
#define ATAN_3 (-0.3258083974640975f)
#define ATAN_5 0.1555786518463281f
#define ATAN_7 (-0.04432655554792128f)
#define DEGREES_PER_RADIAN 57.29577951308232f
#define RADIANS_PER_DEGREE 0.017453292519943295f

/// cv::fastAtan2, in degrees, for whole numbers.
DEVICE float fastAtan2Degrees(float y, float x) {
    const float longer = fmax(fabs(x), fabs(y));
    const float ratio = longer > 0.0f ? divideRounded(fmin(fabs(x), fabs(y)), longer) : 0.0f;
    const float square = ratio * ratio;
    float angle = ATAN_7 * DEGREES_PER_RADIAN;
    angle = angle * square + ATAN_5 * DEGREES_PER_RADIAN;
    angle = angle * square + ATAN_3 * DEGREES_PER_RADIAN;
    angle = angle * square + ATAN_1 * DEGREES_PER_RADIAN;
    angle *= ratio;
    if (fabs(x) < fabs(y))
        angle = 90.0f - angle;
    if (x < 0.0f)
        angle = 180.0f - angle;
    return y < 0.0f ? 360.0f - angle : angle;
}

typedef struct {
    float cosine;
    float sine;
} Rotation;

/// Both factors and the product have 62 bits of fraction.
DEVICE Long fixedProduct(Long a, Long b) { return mul_hi(a, b) * 4; }

/// glibc's cosf and sinf for 0 to 2 pi. They are polynomials in double that do not always round to nearest,
/// so these are the same polynomials, in fixed point because a device may have no doubles.
DEVICE Rotation rotationOf(float radians) {
    const Long quarterTurn = 0x1921FB54442D1800L; // 60 bits of fraction
    const Long angle = (Long)(radians * 0x1p60f);
    int quadrant = 0;
    UNROLL
    for (int i = 0; i < 4; ++i)
        quadrant += angle >= quarterTurn / 2 + i * quarterTurn;
    const Long rest = (angle - quadrant * quarterTurn) * 4;
    const Long square = fixedProduct(rest, rest);

    Long sine = -0x3329D66EE99E4L;
    sine = fixedProduct(sine, square) + 0x8883B029185E20L;
    sine = fixedProduct(sine, square) - 0xAAAAA2CCAD30180L;
    sine = fixedProduct(fixedProduct(sine, square), rest) + rest;
    Long cosine = 0x664D0C09EFE3L;
    cosine = fixedProduct(cosine, square) - 0x16C087E89A359DL;
    cosine = fixedProduct(cosine, square) + 0x2AAAA7C20D1E320L;
    cosine = fixedProduct(cosine, square) - 0x1FFFFFFD0C621C00L;
    cosine = fixedProduct(cosine, square) + 0x4000000000000000L;

    const float s = convert_float_rte(sine) * 0x1p-62f;
    const float c = convert_float_rte(cosine) * 0x1p-62f;
    const float sign = quadrant & 2 ? -1.0f : 1.0f;
    const Rotation rotation = {sign * (quadrant & 1 ? -s : c), sign * (quadrant & 1 ? c : s)};
    return rotation;
}

END_SHARED_TYPES
