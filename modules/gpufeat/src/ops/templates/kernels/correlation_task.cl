#pragma once

#include "ops/templates/kernels/byte_scores.h"

/// A group's share of the correlation: each pointer is to its first row.
typedef struct {
    GLOBAL const uchar* image;
    GLOBAL const uchar* templ;
    GLOBAL uint* sums;
    int rows;        // of the template
    int columnsLeft; // in the map, from the tile's corner on
    int rowsLeft;
} CorrelationTask;

DEVICE CorrelationTask correlationTask(GLOBAL const uchar* image, GLOBAL const uchar* templ,
                                       GLOBAL uint* sums, CorrelateParams p) {
    const int tile = p.firstTile + groupX();
    const int band = p.firstBand + groupY();
    const int left = tile % p.tilesAcross * CORRELATE_TILE_WIDTH;
    const int top = tile / p.tilesAcross * CORRELATE_TILE_HEIGHT;
    const int firstRow = band * p.bandRows;
    const int plane = groupZ() < p.channels ? groupZ() : groupZ() - p.channels + p.firstMaskedPlane;
    const CorrelationTask task = {
        image + (plane * p.image.area + (Offset)(top + firstRow) * p.image.pitch + left),
        templ + (TOTALS_BYTES + min(groupZ(), p.channels) * p.templ.area + firstRow * p.templ.pitch),
        sums + ((groupZ() * p.bands + band) * p.sums.area + (Offset)top * p.sums.pitch + left),
        min(p.bandRows, p.templ.rows - firstRow),
        p.sums.pitch - left,
        p.sums.rows - top};
    return task;
}
