#pragma once

// How groups share out a plane: a tile each, in one row of the grid.

#include "primitives/pyramid/kernels/float_pyramid.h"

enum { PLANE_ROWS_EACH = PLANE_TILE_WIDTH * PLANE_TILE_HEIGHT / PLANE_THREADS };

/// The first of a thread's pixels, which lie below each other.
typedef struct {
    int x;
    int y;
} Spot;

DEVICE Spot ownSpot(int width) {
    const int tilesAcross = (width + PLANE_TILE_WIDTH - 1) / PLANE_TILE_WIDTH;
    const Spot spot = {groupX() % tilesAcross * PLANE_TILE_WIDTH + threadIndex() % PLANE_TILE_WIDTH,
                       groupX() / tilesAcross * PLANE_TILE_HEIGHT +
                           threadIndex() / PLANE_TILE_WIDTH * PLANE_ROWS_EACH};
    return spot;
}
