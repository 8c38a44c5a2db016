#pragma once

#include "ops/sift/kernels/scale_space.h"
#include "primitives/numbers/kernels/angles.cl"

// exp(-d^2 / 2) is 2^-(GAUSSIAN_FADE d)^2.
#define GAUSSIAN_FADE 0.8493218f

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

/// Four pixels from an aligned address, and their neighbours.
typedef struct {
    float4 above;
    float4 middle;
    float4 below;
    float left;
    float right;
} QuadPixels;

typedef struct {
    float dx[4];
    float dy[4];
} QuadGradients;

DEVICE QuadPixels loadQuadPixels(GLOBAL const float* level, int pitch, int index) {
    GLOBAL const float* middle = level + index;
    const QuadPixels pixels = {
        *(GLOBAL const float4*)(level + (int)opaque(index - pitch)), *(GLOBAL const float4*)middle,
        *(GLOBAL const float4*)(level + (int)opaque(index + pitch)), middle[-1], middle[4]};
    return pixels;
}

DEVICE float4 quadInRow(GLOBAL const float* row, int x, int last) {
    const float4 quad = {row[x], row[min(x + 1, last)], row[min(x + 2, last)], row[min(x + 3, last)]};
    return quad;
}

/// Like loadQuadPixels, but nothing beyond the row's ends is read.
DEVICE QuadPixels loadQuadPixelsInRow(GLOBAL const float* level, int pitch, int width, int x, int y) {
    GLOBAL const float* row = level + y * pitch;
    const int last = width - 1;
    const QuadPixels pixels = {quadInRow(row - pitch, x, last), quadInRow(row, x, last),
                               quadInRow(row + pitch, x, last), row[max(x - 1, 0)], row[min(x + 4, last)]};
    return pixels;
}

DEVICE QuadGradients gradientsOfQuad(QuadPixels q) {
    const QuadGradients gradients = {
        {q.middle.y - q.left, q.middle.z - q.middle.x, q.middle.w - q.middle.y, q.right - q.middle.z},
        {q.above.x - q.below.x, q.above.y - q.below.y, q.above.z - q.below.z, q.above.w - q.below.w}};
    return gradients;
}
