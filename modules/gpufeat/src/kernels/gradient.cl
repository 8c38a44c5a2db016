#pragma once

#include "kernels/angles.cl"
#include "kernels/scale_space.h"

BEGIN_SHARED_TYPES

typedef struct {
    float magnitude;
    float angle; // anticlockwise on the screen
} Gradient;

/// SIFT's central differences, with cv::fastAtan2's angle in units of which `turn` make a full one.
DEVICE Gradient gradientOf(float dx, float dy, float turn) {
    const float unit = DEGREES_PER_RADIAN * (turn / 360.0f);
    const float ratio = fmin(fabs(dx), fabs(dy)) * native_recip(fmax(fabs(dx), fabs(dy)) + 2.2e-16f);
    const float square = ratio * ratio;
    float angle =
        fma(fma(fma(square, ATAN_7 * unit, ATAN_5 * unit), square, ATAN_3 * unit), square, ATAN_1 * unit) *
        ratio;
    angle = fabs(dx) < fabs(dy) ? 0.25f * turn - angle : angle;
    angle = dx < 0.0f ? 0.5f * turn - angle : angle;
    const Gradient gradient = {native_sqrt(fma(dx, dx, dy * dy)), dy < 0.0f ? turn - angle : angle};
    return gradient;
}

DEVICE Gradient gradientAt(GLOBAL const float* pixel, int pitch, float turn) {
    return gradientOf(pixel[1] - pixel[-1], pixel[-pitch] - pixel[pitch], turn);
}

END_SHARED_TYPES
