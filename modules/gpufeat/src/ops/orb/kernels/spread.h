#pragma once

#include "ops/orb/kernels/corners.h"

BEGIN_SHARED_TYPES

// Spreading lays nested grids over a level, each with twice the boxes of the one before. The first grid in
// which enough boxes hold a corner gives the shortlist: each box's best. Those that are also the best of a
// box in the grid before are sure of their place, and the rest compete by response.

enum {
    // Every grid comes from this one by halving or joining boxes.
    MAIN_GRID_COLUMNS = 16,
    MAIN_GRID_ROWS = 10,
    GRID_FRACTION_BITS = 20,
    CLAIM_POSITION_BITS = 12, // for each axis, below the score
};

/// A position in the main grid, in fixed point, gives its box when shifted.
typedef struct {
    int shiftX;
    int shiftY;
    int columns;
    int firstBox; // in an image's table of boxes
} BoxGrid;

typedef struct {
    BoxGrid cells;               // a cell's box is not 0 if it has a corner at the usual threshold
    BoxGrid grids[SPREAD_GRIDS]; // a box has the highest claim of its corners
    int gridCount;
} SpreadLevel;

/// The tables of boxes follow the tallies of all images.
typedef struct {
    CornerParams corners;
    Offset firstBox;
    Offset boxStride;
    int usualThreshold;
} SpreadParams;

END_SHARED_TYPES
