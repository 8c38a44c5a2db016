#pragma once

// What the greedy choice knows of the peaks around a point. At most one is chosen in a cell.

#include "ops/corners/kernels/peak_access.cl"

// An entry of the sorted list is a position while it is undecided, then 0 or the position with this bit.
#define PEAK_CHOSEN 0x80000000U
// A cell's position with this bit is of a peak that is not chosen yet.
#define PEAK_RIVALLED 0x80000000U

DEVICE bool isUndecided(uint entry) { return (int)entry > 0; }

// A cell's diagonal is at least the minimum distance, so what is in reach spans no more cells than this.
enum { NEAR_CELLS_ACROSS = 4, NEAR_CELLS = NEAR_CELLS_ACROSS * NEAR_CELLS_ACROSS };

typedef struct {
    uint words[NEAR_CELLS];
    int first;
} NearCells;

DEVICE int nearCell(int first, int index, PeakParams p) {
    return first + index / NEAR_CELLS_ACROSS * p.cellsAcross + index % NEAR_CELLS_ACROSS;
}

/// The gap along one axis from a point to a cell; infinite for a cell past the image.
DEVICE float gapToCell(int point, int cell, int side, PeakParams p) {
    const int start = cell * p.cellSide;
    return start < side ? (float)max(max(start - point, point - (start + p.cellSide - 1)), 0) : INFINITY;
}

/// A plane's words for the cells that could hold a peak in conflict with this one, and zeros.
DEVICE NearCells nearCells(GLOBAL const uint* plane, PeakParams p, uint position) {
    const int x = peakX(position, p);
    const int y = peakY(position, p);
    const int left = (uint)max(x - p.reach, 0) / p.cellSide;
    const int top = (uint)max(y - p.reach, 0) / p.cellSide;
    NearCells cells;
    cells.first = top * p.cellsAcross + left;
    UNROLL
    for (int i = 0; i < NEAR_CELLS; ++i) {
        const int column = left + i % NEAR_CELLS_ACROSS;
        const int row = top + i / NEAR_CELLS_ACROSS;
        const bool isNear = inConflict(gapToCell(x, column, p.width, p), gapToCell(y, row, p.height, p), p);
        cells.words[i] = isNear ? plane[nearCell(cells.first, i, p)] : 0;
    }
    return cells;
}

DEVICE bool peaksConflict(uint one, uint other, PeakParams p) {
    return inConflict(peakX(other, p) - peakX(one, p), peakY(other, p) - peakY(one, p), p);
}

/// One of a plane's chosen peaks that is in conflict with this one or is this one; or 0.
DEVICE uint chosenPeakNear(GLOBAL const uint* plane, PeakParams p, uint position) {
    const NearCells cells = nearCells(plane, p, position);
    uint near = 0;
    UNROLL
    for (int i = 0; i < NEAR_CELLS; ++i)
        near = ((int)cells.words[i] > 0) & peaksConflict(cells.words[i], position, p) ? cells.words[i] : near;
    return near;
}
