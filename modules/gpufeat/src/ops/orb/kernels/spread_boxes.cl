#pragma once

#include "ops/orb/kernels/spread.h"

/// A corner as the grids see it.
typedef struct {
    uint gridX;
    uint gridY;
    uint claim; // the higher score wins a box, and then the later position
    bool isStrong;
} Claimant;

DEVICE Claimant claimantOf(uint position, int score, CornerLevel level, int usualThreshold) {
    const uint x = position & ((1U << level.columnBits) - 1);
    const uint y = position >> level.columnBits;
    const uint low = (1U << CLAIM_POSITION_BITS) - 1;
    const Claimant claimant = {
        (uint)((Offset)x * (MAIN_GRID_COLUMNS << GRID_FRACTION_BITS) / (uint)level.pixels.width),
        (uint)((Offset)y * (MAIN_GRID_ROWS << GRID_FRACTION_BITS) / (uint)level.pixels.height),
        ((uint)score << CLAIM_POSITION_BITS | (y & low)) << CLAIM_POSITION_BITS | (x & low),
        score >= usualThreshold};
    return claimant;
}

DEVICE int boxOf(Claimant claimant, BoxGrid grid) {
    return grid.firstBox + (claimant.gridY >> grid.shiftY) * grid.columns + (claimant.gridX >> grid.shiftX);
}

/// A weak corner counts only in a cell that has no strong one.
DEVICE bool isEligible(Claimant claimant, GLOBAL const uint* boxes, BoxGrid cells) {
    return claimant.isStrong || !boxes[boxOf(claimant, cells)];
}

/// The boxes of image groupZ().
DEVICE GLOBAL uint* boxesOfImage(GLOBAL CornerTally* tallies, SpreadParams p) {
    return (GLOBAL uint*)tallies + p.firstBox + groupZ() * p.boxStride;
}
