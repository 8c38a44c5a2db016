#pragma once

#include "ops/panorama/kernels/atlas.h"

BEGIN_SHARED_TYPES

enum { GAIN_THREADS = 256, OVERLAP_PIECE_SIDE = 64, GAIN_TILE_COLUMNS = 64, GAIN_TILE_ROWS = 32 };

typedef struct {
    int left, top, right, bottom;
} Bounds;

/// Part of the overlap of two blocks, or of a block with itself.
typedef struct {
    int images[2];
    int blocks[2];
    Bounds overlap;
    Bounds piece;
} OverlapPiece;

/// Over the pixels that count. Without a gain for each channel, the first sum is of the colours' lengths.
typedef struct {
    float count;
    float sums[2][3];
} OverlapSums;

typedef struct {
    float squaredSimilarity; // below 0 if all pixels are similar enough
    int blockCount;
    int earlierFeeds;
    int perChannel;
    int isGrey;
} OverlapParams;

/// A small map that is stretched over an image, as cv::resize would do it.
typedef struct {
    int first; // of its elements in a buffer
    int width, height;
    float scaleX, scaleY;
} StretchedMap;

END_SHARED_TYPES
