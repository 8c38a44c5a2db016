#pragma once

#include "kernels/rows.h"
#include "kernels/source_image.h"

BEGIN_SHARED_TYPES

enum {
    CONVOLUTION_THREADS = 256,
    DIRECT_ROWS_EACH = 8,
    DIRECT_TILE_WIDTH = 32,
    DIRECT_TILE_HEIGHT = CONVOLUTION_THREADS / DIRECT_TILE_WIDTH * DIRECT_ROWS_EACH,
    DIRECT_PIECE = 32 // the side of the weights that are in local memory at once
};

/// result(x, y) is the sum of weight(i, j) * image(x + i - marginX, y + j - marginY).
typedef struct {
    SourceImage image;
    SourceImage weights;
    int isTurned; // by 180 degrees, before they are applied
    int marginX;
    int marginY;
    Rows result;
    int resultWidth;
    int resultHeight;
} Correlation;

END_SHARED_TYPES
