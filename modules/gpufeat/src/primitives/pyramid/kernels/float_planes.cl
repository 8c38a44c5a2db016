#pragma once

// Reading a pyramid of floats. Its edge pixels stand in for those outside.

#include "primitives/pyramid/kernels/float_pyramid.h"

DEVICE Plane planeOf(FloatPyramid pyramid, int level) {
    Plane plane = {0, pyramid.size.width, pyramid.size.height};
    for (int finer = 0; finer < level; ++finer) {
        plane.first += plane.width * plane.height;
        plane.width = (plane.width + 1) / 2;
        plane.height = (plane.height + 1) / 2;
    }
    return plane;
}

DEVICE float powerOfTwo(int exponent) { return as_float((uint)(127 + exponent) << 23); }
DEVICE int floorOfLog2(float value) { return (int)(as_uint(value) >> 23) - 127; }
DEVICE int roundedLog2(float value) { return floorOfLog2(value * 1.41421356f); }

DEVICE float planeAt(GLOBAL const float* floats, Plane plane, int x, int y) {
    return floats[plane.first + clamp(y, 0, plane.height - 1) * plane.width + clamp(x, 0, plane.width - 1)];
}

typedef struct {
    float value;
    float across; // the interpolation's own slopes
    float down;
} SlopedSample;

/// @param right,down How many floats further the next pixels are.
DEVICE SlopedSample interpolatedAt(GLOBAL const float* upper, int right, int down, float across,
                                   float downwards) {
    GLOBAL const float* lower = upper + down;
    const float upperRise = upper[right] - upper[0];
    const float above = fma(across, upperRise, upper[0]);
    const float below = fma(across, lower[right] - lower[0], lower[0]);
    const SlopedSample sample = {fma(downwards, below - above, above),
                                 fma(downwards, lower[right] - lower[0] - upperRise, upperRise),
                                 below - above};
    return sample;
}

/// At a position in that plane's pixels, whose centres are at halves. Any position is safe.
DEVICE SlopedSample sampleWithSlopes(GLOBAL const float* floats, Plane plane, float x, float y) {
    const float column = fmin(fmax(x - 0.5f, 0.0f), plane.width - 1.0f);
    const float row = fmin(fmax(y - 0.5f, 0.0f), plane.height - 1.0f);
    const int left = (int)column;
    const int top = (int)row;
    return interpolatedAt(floats + (plane.first + top * plane.width + left), left + 1 < plane.width,
                          top + 1 < plane.height ? plane.width : 0, column - left, row - top);
}

/// The same for a position that has a pixel's centre on every side.
DEVICE SlopedSample sampleInside(GLOBAL const float* floats, Plane plane, float x, float y) {
    const int left = (int)(x - 0.5f);
    const int top = (int)(y - 0.5f);
    return interpolatedAt(floats + (plane.first + top * plane.width + left), 1, plane.width, x - 0.5f - left,
                          y - 0.5f - top);
}

DEVICE float samplePlane(GLOBAL const float* floats, Plane plane, float x, float y) {
    return sampleWithSlopes(floats, plane, x, y).value;
}

/// At a position in the pixels of level 0, smoothed as suits samples that are `spacing` apart.
DEVICE float sampleSmoothly(GLOBAL const float* floats, FloatPyramid pyramid, float x, float y,
                            float spacing) {
    const int level = clamp(floorOfLog2(spacing), 0, pyramid.topLevel);
    const Plane plane = planeOf(pyramid, level);
    const float shrink = powerOfTwo(-level);
    const float excess = spacing * shrink;
    // Adds the variance that the level lacks.
    const float reach = sqrt(0.42f * fmax(excess * excess - 1.0f, 0.0f));
    float sums[2];
    UNROLL
    for (int side = 0; side < 2; ++side) {
        const float row = y * shrink + (side ? reach : -reach);
        sums[side] = samplePlane(floats, plane, x * shrink - reach, row) +
                     samplePlane(floats, plane, x * shrink + reach, row);
    }
    return 0.25f * (sums[0] + sums[1]);
}

/// Whether values with that mean and variance differ by no more than their rounding.
DEVICE bool isFlat(float mean, float variance) { return !(variance > 1e-12f * mean * mean); }
