#pragma once

#include "ops/panorama/kernels/bands.h"

#define MASK_STEP 0x1.010102p-8f // 1 / 255

/// Marks a pixel without a colour: a transparent one, or one that is made from those alone.
#define HOLE_BIT ((Offset)1 << 48)

#define FOR_COLOURS(c)                                                                                       \
    UNROLL                                                                                                   \
    for (int c = 0; c < 3; ++c)

typedef struct {
    int of[3];
} Colour;

DEVICE Colour unpackedColour(Offset bits) {
    const Colour colour = {{(short)bits, (int)bits >> 16, (short)(bits >> 32)}};
    return colour;
}

DEVICE Offset packedColour(Colour colour) {
    return (Offset)(colour.of[2] & 0xFFFF) << 32 | ((uint)colour.of[1] << 16 | (colour.of[0] & 0xFFFF));
}

/// The same for one of its levels, in that level's pixels.
DEVICE BandPyramid levelOf(BandPyramid pyramid, int level) {
    BandPyramid part = {0, pyramid.left >> level, pyramid.top >> level, pyramid.width >> level,
                        pyramid.height >> level};
    part.first = pyramid.first + (uint)(part.width * part.height) / 3;
    return part;
}

DEVICE bool isInLevel(BandPyramid level, int x, int y) {
    return (uint)(x - level.left) < (uint)level.width && (uint)(y - level.top) < (uint)level.height;
}

DEVICE Offset indexInLevel(BandPyramid level, int x, int y) {
    return level.first + (uint)((y - level.top) * level.width + x - level.left);
}

typedef struct {
    int x, y;
} Cell;

/// For a launch whose groups cover that many columns, row after row.
DEVICE Cell cellOfThread(int columns) {
    const int tilesAcross = (columns + BAND_TILE_COLUMNS - 1) / BAND_TILE_COLUMNS;
    const Cell cell = {groupX() % tilesAcross * BAND_TILE_COLUMNS + threadIndex() % BAND_TILE_COLUMNS,
                       groupX() / tilesAcross * BAND_TILE_ROWS + threadIndex() / BAND_TILE_COLUMNS};
    return cell;
}

DEVICE void storeOnCanvas(GLOBAL uchar* colours, GLOBAL uchar* mask, CanvasOutput output, int x, int y,
                          Colour colour, bool isCovered) {
    x -= output.left;
    y -= output.top;
    if (output.mask.step != 0)
        mask[output.mask.offset + y * output.mask.step + x] = isCovered ? 255 : 0;
    if (output.colours.step == 0)
        return;
    GLOBAL uchar* row = colours + output.colours.offset + y * output.colours.step;
    FOR_COLOURS (c) {
        const int value = isCovered ? colour.of[c] : 0;
        if (output.hasShorts)
            ((GLOBAL short*)row)[3 * x + c] = (short)value;
        else if (c < output.channels)
            row[output.channels * x + c] = (uchar)value;
    }
}
