#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// The first two are the public CornerMeasure.
enum { MEASURE_HARRIS, MEASURE_MIN_EIGENVALUE, MEASURE_PRODUCTS };

// For blocks of 2 and 3 a subgroup takes a strip, and each thread 4 of its columns.
enum { RESPONSE_STRIP_WIDTH = 128, RESPONSE_STRIP_HEIGHT = 8, RESPONSE_STRIPS = 4 };
// For any block a group takes a tile, and each thread 4x4 of its pixels.
enum {
    BLOCK_TILE_WIDTH = 64,
    BLOCK_TILE_HEIGHT = 32,
    BLOCK_THREADS = BLOCK_TILE_WIDTH * BLOCK_TILE_HEIGHT / 16
};
enum { MAX_GRADIENT_TAPS = 7 };

typedef struct {
    // The image with as much of its parent as the derivatives read, and where the image lies in that.
    Rows source;
    int sourceWidth;
    int sourceHeight;
    int left;
    int top;
    int isFloat;
    int width;
    int height;
    int tilesAcross;
    int border;
    int blockSize;
    // From the centre outwards.
    float smoothing[MAX_GRADIENT_TAPS / 2 + 1];
    float differencing[MAX_GRADIENT_TAPS / 2 - 1]; // of a sample ahead less one behind; the outermost is 1
    // Sobel's taps are whole numbers, so that most sums are exact. This scales the products' sums afterwards.
    float scale;
    int measure;
    float k;
    Rows outputs[3]; // the response, or xx, xy and yy
} ResponseParams;

END_SHARED_TYPES
