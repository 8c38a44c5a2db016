// The finest level of a layer, from an image that is warped already.

#include "ops/panorama/kernels/band_pixels.cl"
#include "primitives/image/kernels/source_samples.cl"
#include "primitives/resampling/kernels/border.cl"

/// Around the image, whose corner is (left, top), the colours are mirrored and the weights are 0.
/// @param feathers Whether the weights are to be distances from the mask's zeros, which start as 0 or far.
KERNEL(fillLayer, BAND_THREADS)(GLOBAL const uchar* source, SourceImage image, GLOBAL const uchar* mask,
                                Rows maskRows, int left, int top, BandPyramid layer, GLOBAL Offset* colours,
                                GLOBAL float* weights, int weighting, int feathers) {
    const BandPyramid level = levelOf(layer, 0);
    const Cell cell = cellOfThread(level.width);
    if (cell.x >= level.width || cell.y >= level.height)
        return;
    const int x = borderIndex(level.left + cell.x - left, image.width, EDGE_REFLECT);
    const int y = borderIndex(level.top + cell.y - top, image.height, EDGE_REFLECT);
    const bool isInside = x == level.left + cell.x - left && y == level.top + cell.y - top;
    Colour colour;
    FOR_COLOURS (c)
        colour.of[c] = (int)floatSample(source + image.offset + y * image.step, image.sampleType,
                                        x * image.channels + min(c, image.channels - 1));
    const int value = isInside ? mask[maskRows.offset + y * maskRows.step + x] : 0;
    const Offset index = level.first + (uint)(cell.y * level.width + cell.x);
    colours[index] = packedColour(colour);
    weights[index] = feathers                     ? (float)value * 1e30f
                     : weighting == WEIGHTS_SHORT ? (float)(value + (value > 0))
                                                  : (float)value * MASK_STEP;
}

/// One step of the distances in city blocks. Steps of 1, 2, 4 and so on add up to any offset.
/// @param sharpness In the last step it turns the distances into weights, and before that it is 0.
KERNEL(spreadDistances, BAND_THREADS)(GLOBAL const float* from, GLOBAL float* to, BandPyramid layer, int step,
                                      float sharpness) {
    const BandPyramid level = levelOf(layer, 0);
    const Cell cell = cellOfThread(level.width);
    const int x = level.left + cell.x;
    const int y = level.top + cell.y;
    if (!isInLevel(level, x, y))
        return;
    float least = INFINITY;
    UNROLL
    for (int i = 0; i < 9; ++i) {
        const int dx = (i % 3 - 1) * step;
        const int dy = (i / 3 - 1) * step;
        if (isInLevel(level, x + dx, y + dy))
            least =
                fmin(least, from[indexInLevel(level, x + dx, y + dy)] + (float)(max(dx, -dx) + max(dy, -dy)));
    }
    to[indexInLevel(level, x, y)] = sharpness > 0.0f ? fmin(least * sharpness, 1.0f) : least;
}

KERNEL(clearSums, BAND_THREADS)(GLOBAL Offset* colours, GLOBAL float* weights, Offset count) {
    const Offset index = (Offset)groupX() * BAND_THREADS + threadIndex();
    if (index < count) {
        colours[index] = 0;
        weights[index] = 0.0f;
    }
}
