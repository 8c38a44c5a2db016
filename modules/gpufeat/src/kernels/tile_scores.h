#pragma once

// Scores through an FFT library in double precision, over tiles that overlap by the template's size.

#include "kernels/score_maps.h"

BEGIN_SHARED_TYPES

enum { TILE_STAGE_THREADS = 256, TILE_STAGE_ROWS = 4 };

/// A batch of tiles. Each has a plane for each channel, then `squarePlanes` of squares: one of their sum, or
/// one for each channel.
typedef struct {
    int width; // a multiple of 64
    int height;
    int stepX;
    int stepY;
    int tilesAcross;
    int firstTile;
    int channels;
    int squarePlanes;
} Tiling;

/// A template has a plane of factors for each channel, then `weightPlanes` of W, then `maskPlanes` of M.
/// Of each tile come the products, then any energies, then `sumPlanes` of sums by W, then as many by M if the
/// mask has planes of its own.
typedef struct {
    int weightPlanes;
    int maskPlanes;
    int sumPlanes;
    int resultPlanes;
} TemplatePlanes;

typedef struct {
    Tiling tiling;
    TemplatePlanes planes;
    ScoreMap map;
} TileScoreParams;

END_SHARED_TYPES
