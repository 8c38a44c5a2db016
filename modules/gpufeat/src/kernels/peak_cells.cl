#pragma once

// What the greedy choice knows of the peaks around a point. At most one is chosen in a cell.

#include "kernels/peak_access.cl"

BEGIN_SHARED_TYPES

// An entry of the sorted list is a position while it is undecided, then 0 or the position with this bit.
#define PEAK_CHOSEN 0x80000000U

DEVICE bool isUndecided(uint entry) { return (int)entry > 0; }

// A cell's diagonal is at least the minimum distance, so what is in reach spans no more cells than this.
enum { NEAR_CELLS_ACROSS = 4 };

typedef struct {
    uint words[NEAR_CELLS_ACROSS * NEAR_CELLS_ACROSS];
} NearCells;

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
    UNROLL
    for (int i = 0; i < NEAR_CELLS_ACROSS * NEAR_CELLS_ACROSS; ++i) {
        const int column = left + i % NEAR_CELLS_ACROSS;
        const int row = top + i / NEAR_CELLS_ACROSS;
        const bool isNear = inConflict(gapToCell(x, column, p.width, p), gapToCell(y, row, p.height, p), p);
        cells.words[i] = isNear ? plane[row * p.cellsAcross + column] : 0;
    }
    return cells;
}

DEVICE bool isNearAChosenPeak(GLOBAL uchar* work, PeakParams p, uint position) {
    const NearCells cells = nearCells(chosenInCells(work, p), p, position);
    bool isNear = false;
    UNROLL
    for (int i = 0; i < NEAR_CELLS_ACROSS * NEAR_CELLS_ACROSS; ++i) {
        const uint other = cells.words[i];
        isNear |= other &&
                  inConflict(peakX(other, p) - peakX(position, p), peakY(other, p) - peakY(position, p), p);
    }
    return isNear;
}

END_SHARED_TYPES
