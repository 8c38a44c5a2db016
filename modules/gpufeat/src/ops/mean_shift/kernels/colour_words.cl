#pragma once

// A colour is a word with up to three channels in its low bytes, and zeros above.

#include "runtime/kernels/rows.h"

DEVICE Offset placeOfPixel(Rows rows, int x, int y, int pixelBytes) {
    return rows.offset + y * rows.step + (Offset)x * pixelBytes;
}

DEVICE uint colourAt(GLOBAL const uchar* pixel, int channels) {
    return channels == 1 ? pixel[0] : pixel[0] | pixel[1] << 8 | pixel[2] << 16;
}

/// Alpha comes from `original`.
DEVICE void storeColour(GLOBAL uchar* pixel, uint colour, GLOBAL const uchar* original, int channels) {
    pixel[0] = (uchar)colour;
    if (channels > 1) {
        pixel[1] = (uchar)(colour >> 8);
        pixel[2] = (uchar)(colour >> 16);
    }
    if (channels == 4)
        pixel[3] = original[3];
}

DEVICE int squaredColourDistance(uint a, uint b) {
    const uint apart = bytesApart(a, b);
    return (int)dotOfBytes(apart, apart);
}
