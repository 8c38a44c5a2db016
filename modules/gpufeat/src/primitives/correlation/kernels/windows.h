#pragma once

// A template slides over an image, and each of its places gives one result. The image's pixels under it are
// that place's window.

#include "primitives/image/kernels/source_image.h"
#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// A float for each window.
typedef struct {
    Rows rows;
    int width;
    int height;
} FloatMap;

typedef struct {
    SourceImage pixels;
    SourceImage mask; // of no channels if there is none
    int isTurned;     // by 180 degrees, for convolution
    int padding;
} SourceTemplate;

enum { DIRECT_THREADS = 256, DIRECT_TILE_WIDTH = 64, DIRECT_TILE_HEIGHT = 32 };
/// How much of the template is in local memory at once: a sample for each thread.
enum { PIECE_WIDTH = 32, PIECE_HEIGHT = DIRECT_THREADS / PIECE_WIDTH };

typedef struct {
    SourceImage image;
    SourceTemplate templ;
    FloatMap map;
    int left; // columns of zeros before the image
    int top;
    int tilesAcross;
    int firstTile; // of the launch
} WindowParams;

END_SHARED_TYPES
