#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum { BAND_THREADS = 256, BAND_TILE_COLUMNS = 32, BAND_TILE_ROWS = BAND_THREADS / BAND_TILE_COLUMNS };

/// How many rows a thread of reduceLayers makes.
enum { REDUCED_ROWS = 4 };

/// How weighted colours are rounded. The first two are OpenCV's, which lose up to a grey level in each band.
enum {
    WEIGHTS_FLOAT,
    WEIGHTS_SHORT, // 256 stands for 1
    WEIGHTS_FINE   // colours have FINE_BITS below the point, so one image alone comes back unchanged
};
enum { FINE_BITS = 6 };

/// A pyramid over part of the canvas, with the coarsest level first. Its corners are multiples of that
/// level's pixels. A pixel is three shorts in one buffer's 64 bits, and a float weight at that index of
/// another.
typedef struct {
    Offset first;
    int left, top, width, height;
} BandPyramid;

/// A part of the canvas, and the layers that are blended there.
typedef struct {
    BandPyramid sums;
    int firstLayer, layerCount;
    int left, top, right, bottom; // of the pixels that go to the output
} BandPatch;

typedef struct {
    int level;
    int topLevel;
    int weighting;
} BandParams;

/// Either buffer may be absent, and its step is then 0.
typedef struct {
    Rows colours, mask;
    int left, top; // on the canvas
    int channels;
    int hasShorts;
} CanvasOutput;

END_SHARED_TYPES
