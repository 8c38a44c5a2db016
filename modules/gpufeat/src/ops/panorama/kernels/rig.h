#pragma once

#include "ops/panorama/kernels/bands.h"
#include "ops/panorama/kernels/gains.h"
#include "ops/warp/kernels/warp.h"

BEGIN_SHARED_TYPES

enum { VIEW_THREADS = 256, VIEW_TILE_COLUMNS = 64, VIEW_TILE_ROWS = 32 };

/// A map of holes has a word that says whether there are any, and then a bit for each pixel of each tile.
enum { HOLE_TILE_WORDS = VIEW_TILE_COLUMNS * VIEW_TILE_ROWS / 32 };

/// What a tile is for, unless it is for the layer of that number. In a fringe, the seam mask has zeros.
enum { TILE_PAINTED = -1, TILE_FRINGE = -2, TILE_BLANK = -3 };

typedef struct {
    int left, top; // on the canvas
    int layer;
} ViewTile;

/// One camera's share of a sheet.
typedef struct {
    Mapping mapping;
    SourceImage image;
    StretchedMap gains, seamMask;
    CanvasOutput output;
    Rows coverage;     // the output's mask, or a stand-in that is only set in patches and holes
    int left, top;     // of the camera's region on the canvas
    int right, bottom; // of the sheet
    /// As in Sampling. They are 0 if the image is too large for offsets of 32 bits.
    unsigned innerWidth, innerHeight;
    int firstTile;
    int fineBits;
} ViewParams;

END_SHARED_TYPES
