#pragma once

// How groups share out a plane: a tile each, in one row of the grid.

#include "kernels/search/template_search.h"

BEGIN_SHARED_TYPES

enum { PLANE_ROWS_EACH = PLANE_TILE_WIDTH * PLANE_TILE_HEIGHT / POSE_THREADS };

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

END_SHARED_TYPES
