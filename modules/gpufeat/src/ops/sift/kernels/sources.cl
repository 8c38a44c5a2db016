#pragma once

// Finding pixels in an octave's source, and beyond its edges.

#include "ops/sift/kernels/scale_space.h"
#include "primitives/pyramid/kernels/level_pixels.cl"

/// The row's pixels are SOURCE_BAND floats apart, so threads on neighbouring rows read neighbouring floats.
DEVICE uint sourceRow(int y, int width) {
    return (uint)(y & -SOURCE_BAND) * (uint)width + (uint)y % SOURCE_BAND;
}

DEVICE GLOBAL const uchar* imageOf(GLOBAL const uchar* images, const GrayImages* layout) {
    return images + layout->first + groupY() * layout->imageStride + layout->level.origin;
}

/// Steps along a line that is mirrored about its end pixels.
typedef struct {
    int index;
    int step;
    int last;
} MirroredWalk;

DEVICE MirroredWalk mirroredWalkFrom(int index, int length) {
    const int first = mirrored(index, 0, length);
    const MirroredWalk walk = {first, mirrored(index + 1, 0, length) - first, length - 1};
    return walk;
}

DEVICE int nextIndex(MirroredWalk* walk) {
    const int index = walk->index;
    walk->index += walk->step;
    walk->step = walk->index == 0 || walk->index == walk->last ? -walk->step : walk->step;
    return index;
}

/// A place between two pixels of a line.
typedef struct {
    int first;
    int second;
    float share; // of the second
} Between;

/// For a position in units of 2^-shift pixels. The line's ends are repeated.
DEVICE Between betweenAt(int position, int shift, int length) {
    position = clamp(position, 0, (length - 1) << shift);
    const int fraction = position & ((1 << shift) - 1);
    const Between between = {position >> shift, (position >> shift) + (fraction > 0),
                             (float)fraction * as_float((uint)(127 - shift) << 23)};
    return between;
}

DEVICE float blend(float first, float second, float share) { return fma(second - first, share, first); }
