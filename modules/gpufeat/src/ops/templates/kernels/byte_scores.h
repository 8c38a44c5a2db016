#pragma once

// Exact scores of 8-bit images, from planes of bytes that are padded with zeros.

#include "ops/templates/kernels/score_maps.h"

BEGIN_SHARED_TYPES

/// Planes that follow one another, measured in elements.
typedef struct {
    Offset area;
    int pitch;
    int rows;
} Planes;

enum {
    STAGE_THREADS = 256,
    STAGE_ROWS = 4,     // for each thread
    TEMPLATE_LEAD = 16, // zeros before each row of a template
    TEMPLATE_GROUPS = 32
};

/// A plane for each channel; then, under a mask, one for each byte of a pixel's sum of squares.
typedef struct {
    SourceImage image;
    Planes planes;
    int left; // columns of zeros before the image
    int top;
    int squareBytes;
} ImageStageParams;

/// A template's planes are its masked channels and then its mask. Before them each group leaves these sums.
enum {
    TOTAL_COUNT = 4, // after each channel's sum
    TOTAL_LOW_SQUARES,
    TOTAL_HIGH_SQUARES, // in units of 65536
    TOTAL_KINDS = 8,
    TOTALS_BYTES = 4 * TOTAL_KINDS * TEMPLATE_GROUPS
};

enum {
    CORRELATE_TILE_WIDTH = 128,
    CORRELATE_TILE_HEIGHT = 64,
    CORRELATE_ROW_STEP = 8,     // a template's rows, and a band's, are a multiple of this
    CORRELATE_COLUMN_STEP = 32, // a template's pitch is its lead and a multiple of this
    MAX_PRODUCTS_IN_WORD = 66051
};

/// How much of a template is in local memory at once, without tensor cores.
enum { DOT_PIECE_WORDS = 16, DOT_PIECE_ROWS = 32 };

/// Each group correlates a tile with a band of the template's rows, few enough for sums of 32 bits. The grid
/// is tiles by bands by maps: one map for each channel, then one of the mask with each plane from
/// `firstMaskedPlane` on.
typedef struct {
    Planes image;
    Planes templ;
    Planes sums;
    int templateWidth;
    int tilesAcross;
    int bands;
    int bandRows;
    int channels;
    int firstMaskedPlane;
    int firstTile; // of the launch
    int firstBand;
} CorrelateParams;

enum { WINDOW_COLUMNS_THREADS = 128 };

/// Sums of `height` samples down each column, and of their squares: `sumPlanes` planes of the first, then any
/// of the second.
typedef struct {
    Planes image;
    Planes columns;
    int height;
    int stripRows; // for each thread
    int sumPlanes;
    int hasSquares;
} WindowColumnsParams;

enum { FINISH_THREADS = 256, FINISH_TILE_WIDTH = 128, FINISH_TILE_HEIGHT = FINISH_THREADS / 32 };

typedef struct {
    FloatMap map;
    ScoreRules rules;
    Planes sums;
    Planes columns;
    int templateWidth;
    int tilesAcross;
    int productMaps;
    int productShift; // from one of them to the next
    int bands;
    int channels;
    int sumPlanes;
    /// How many parts a window's sum of squares comes in: bytes under a mask, otherwise halves of a word.
    int squareParts;
} FinishParams;

END_SHARED_TYPES
