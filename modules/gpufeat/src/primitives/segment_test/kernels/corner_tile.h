#pragma once

#include "primitives/pyramid/kernels/pyramid.h"

BEGIN_SHARED_TYPES

enum {
    CORNER_THREADS = 256,
    // A tile scores 128 x 32 pixels. Suppression needs a ring of them, and tiles start on words.
    CORNER_TILE_WIDTH = 124,
    CORNER_TILE_HEIGHT = 30,
    FAST_MARGIN = 3, // no corner is closer to an edge, whatever the ring
};

/// (x, y) is the first scored pixel, one up and left of the first that can be a corner.
typedef struct {
    int level;
    int x;
    int y;
} CornerTile;

END_SHARED_TYPES
