// Grey pyramids of floats. An image with a mask has two: one of its pixels times the mask, and one of the
// mask.

#include "primitives/image/kernels/source_samples.cl"
#include "primitives/pyramid/kernels/float_planes.cl"
#include "primitives/pyramid/kernels/plane_tiles.cl"

DEVICE float floatGrayAt(GLOBAL const uchar* image, SourceImage source, int x, int y) {
    GLOBAL const uchar* row = image + source.offset + y * source.step;
    const int first = x * source.channels;
    const float blue = floatSample(row, source.sampleType, first);
    if (source.channels == 1)
        return blue;
    // COLOR_BGR2GRAY's weights, in a form that leaves a grey pixel as it is.
    return blue + 0.587f * (floatSample(row, source.sampleType, first + 1) - blue) +
           0.299f * (floatSample(row, source.sampleType, first + 2) - blue);
}

/// `maskPyramid` is where the second pyramid starts, or 0 if there is none. `mask` may be null.
KERNEL(importFloatGray, PLANE_THREADS)(GLOBAL const uchar* image, SourceImage source,
                                       GLOBAL const uchar* mask, Rows maskRows, GLOBAL float* floats,
                                       int maskPyramid) {
    const Spot spot = ownSpot(source.width);
    if (spot.x >= source.width)
        return;
    float grays[PLANE_ROWS_EACH];
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i)
        grays[i] = floatGrayAt(image, source, spot.x, min(spot.y + i, source.height - 1));
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i) {
        const int y = spot.y + i;
        if (y < source.height) {
            const bool counts = !mask || mask[maskRows.offset + y * maskRows.step + spot.x] != 0;
            floats[y * source.width + spot.x] = counts ? grays[i] : 0.0f;
            if (maskPyramid > 0)
                floats[maskPyramid + y * source.width + spot.x] = counts;
        }
    }
}

DEVICE float binomialOf(float a, float b, float c, float d) {
    const float inner = 0.5f * (b + c);
    return fma(0.25f, 0.5f * (a + d) - inner, inner);
}

/// Makes `level` from the one before, in as many pyramids as the grid is high.
KERNEL(halveFloatPlane, PLANE_THREADS)(GLOBAL float* pyramids, FloatPyramid pyramid, int level) {
    GLOBAL float* floats = pyramids + groupY() * pyramid.floats;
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
