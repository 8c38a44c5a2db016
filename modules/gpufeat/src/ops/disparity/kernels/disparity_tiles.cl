#pragma once

#include "ops/disparity/kernels/disparity.h"

/// A thread's first pixel. Its others follow 32 apart.
typedef struct {
    int x;
    int y;
} TilePlace;

DEVICE TilePlace placeInTile(DisparityMap map, uint tile, int turns) {
    const uint tilesAcross = (map.width - 1U) / (32 * turns) + 1;
    const TilePlace place = {(int)(tile % tilesAcross) * 32 * turns + threadIndex() % 32,
                             (int)(tile / tilesAcross) * DISPARITY_TILE_ROWS + threadIndex() / 32};
    return place;
}

#define READ_TURNS(Sample)                                                                                   \
    UNROLL                                                                                                   \
    for (int turn = 0; turn < turns; ++turn)                                                                 \
    values[turn] = (float)((GLOBAL const Sample*)row)[min((uint)(place.x + 32 * turn), map.width - 1U)]

/// Repeats the edge for pixels outside the map, so that no load waits for a condition.
DEVICE void readDisparities(GLOBAL const uchar* bytes, DisparityMap map, TilePlace place, int turns,
                            float* values) {
    GLOBAL const uchar* row = bytes + map.rows.offset + min(place.y, map.height - 1) * map.rows.step;
    if (map.depth == SAMPLE_8U) {
        READ_TURNS(uchar);
    } else if (map.depth == SAMPLE_16S) {
        READ_TURNS(short);
    } else if (map.depth == SAMPLE_32S) {
        READ_TURNS(int);
    } else {
        READ_TURNS(float);
    }
}
