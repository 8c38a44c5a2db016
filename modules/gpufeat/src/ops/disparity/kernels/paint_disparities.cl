// Disparities as fully saturated colours.

#include "ops/disparity/kernels/disparity_tiles.cl"
#include "primitives/numbers/kernels/rounding.cl"

/// Up to 2^16 disparities, a hue times the count is a whole number that a float holds. So this is the
/// quotient of whole numbers, and also that of floats, which cannot round up to one.
DEVICE int hueOf(float disparity, float count, float reciprocal) {
    const float dividend = (count - fmin(fmax(disparity, 0.0f), count)) * 240.0f;
    const float biased = fma(dividend, reciprocal, ROUNDING_BIAS);
    return (int)(as_uint(biased) - ROUNDING_BITS) - ((biased - ROUNDING_BIAS) * count > dividend);
}

/// BGRA, for hues below 300.
DEVICE uint colourOfHue(int hue) {
    const int sector = hue / 60;
    const float fraction = divideRounded((float)hue, 60.0f) - (float)sector;
    const uint falling = (uint)((1.0f - fraction) * 255.0f);
    const uint rising = (uint)((1.0f - (1.0f - fraction)) * 255.0f);
    const uint blue = sector < 2 ? 0 : sector == 2 ? rising : 255;
    const uint green = sector == 0 ? rising : sector < 3 ? 255 : sector == 3 ? falling : 0;
    const uint red = sector == 0 ? 255 : sector == 1 ? falling : sector < 4 ? 0 : rising;
    return blue | green << 8 | red << 16 | 0xFF000000U;
}

KERNEL(paintDisparities, DISPARITY_THREADS)(GLOBAL const uchar* disparities, DisparityMap map,
                                            GLOBAL uchar* picture, Rows rows, float count, float reciprocal) {
    // By disparity for bytes, and otherwise by hue.
    SHARED uint colours[DISPARITY_THREADS];
    const bool hasBytes = map.depth == SAMPLE_8U;
    const TilePlace place = placeInTile(map, groupX(), PAINTED_TURNS);
    float values[PAINTED_TURNS];
    readDisparities(disparities, map, place, PAINTED_TURNS, values);
    colours[threadIndex()] =
        colourOfHue(hasBytes ? hueOf((float)threadIndex(), count, reciprocal) : threadIndex());
    syncGroup();
    if (place.y >= map.height)
        return;
    GLOBAL uint* pixels = (GLOBAL uint*)(picture + rows.offset + place.y * rows.step) + place.x;
    UNROLL
    for (int turn = 0; turn < PAINTED_TURNS; ++turn) {
        const uint colour =
            colours[hasBytes ? roundSmall(values[turn]) & 255 : hueOf(values[turn], count, reciprocal)];
        if (32 * turn < map.width - place.x)
            pixels[32 * turn] = colour;
    }
}
