// Grey pyramids of floats.

#include "primitives/image/kernels/source_samples.cl"
#include "primitives/pyramid/kernels/float_planes.cl"
#include "primitives/pyramid/kernels/plane_tiles.cl"

/// @param all The sum of the three weights. In this form a grey pixel stays as it is.
KERNEL(importFloatGray, PLANE_THREADS)(GLOBAL const uchar* image, SourceImage source, float all, float green,
                                       float red, GLOBAL float* floats) {
    const Spot spot = ownSpot(source.width);
    if (spot.x >= source.width)
        return;
    float grays[PLANE_ROWS_EACH];
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i) {
        GLOBAL const uchar* row = image + source.offset + min(spot.y + i, source.height - 1) * source.step;
        const int first = spot.x * source.channels;
        const float blue = floatSample(row, source.sampleType, first);
        grays[i] = source.channels == 1
                       ? blue
                       : all * blue + green * (floatSample(row, source.sampleType, first + 1) - blue) +
                             red * (floatSample(row, source.sampleType, first + 2) - blue);
    }
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i)
        if (spot.y + i < source.height)
            floats[(spot.y + i) * source.width + spot.x] = grays[i];
}

DEVICE float binomialOf(float a, float b, float c, float d) {
    const float inner = 0.5f * (b + c);
    return fma(0.25f, 0.5f * (a + d) - inner, inner);
}

/// Makes `level` from the one before.
KERNEL(halveFloatPlane, PLANE_THREADS)(GLOBAL float* floats, FloatPyramid pyramid, int level) {
    const Plane from = planeOf(pyramid, level - 1);
    const Plane to = planeOf(pyramid, level);
    const Spot spot = ownSpot(to.width);
    if (spot.x >= to.width)
        return;
    float rows[2 * PLANE_ROWS_EACH + 2];
    UNROLL
    for (int i = 0; i < 2 * PLANE_ROWS_EACH + 2; ++i) {
        const int x = 2 * spot.x;
        const int y = 2 * spot.y - 1 + i;
        rows[i] = binomialOf(planeAt(floats, from, x - 1, y), planeAt(floats, from, x, y),
                             planeAt(floats, from, x + 1, y), planeAt(floats, from, x + 2, y));
    }
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i)
        if (spot.y + i < to.height)
            floats[to.first + (spot.y + i) * to.width + spot.x] =
                binomialOf(rows[2 * i], rows[2 * i + 1], rows[2 * i + 2], rows[2 * i + 3]);
}

/// The image in cells of any size.
KERNEL(resampleFloatPlane, PLANE_THREADS)(GLOBAL const float* floats, FloatPyramid pyramid,
                                          GLOBAL float* cells, Plane to, float spacing) {
    const Spot spot = ownSpot(to.width);
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i)
        if (spot.x < to.width && spot.y + i < to.height)
            cells[(spot.y + i) * to.width + spot.x] = sampleSmoothly(
                floats, pyramid, (spot.x + 0.5f) * spacing, (spot.y + i + 0.5f) * spacing, spacing);
}
