#pragma once

// The sum of squares of all that goes through a transform together, which bounds its rounding. Each group
// that transforms rows of squares leaves their sum.

#include "ops/templates/kernels/score_maps.h"
#include "primitives/correlation/kernels/strips.h"
#include "primitives/group/kernels/scan.cl"

DEVICE int firstRowEnergy(Strips s, ScorePlanes planes, int strip, int row) {
    return (strip * s.imageRows + row) / STRIP_LINES * planes.weights;
}

/// For the rows that the group restores.
DEVICE float energyOfTile(GLOBAL const float* rowEnergies, Strips s, Pieces pieces, ScorePlanes planes,
                          LOCAL int* scratch) {
    const int top = groupX() * STRIP_LINES / s.stepY * s.stepY;
    const int end = min(top + (pieces.down - 1) * pieces.height + FFT_LENGTH + STRIP_LINES - 1, s.imageRows);
    float energy = 0.0f;
    for (int strip = groupY(); strip < groupY() + pieces.across; ++strip)
        for (int i = firstRowEnergy(s, planes, strip, top) + threadIndex();
             i < firstRowEnergy(s, planes, strip, end); i += STRIP_THREADS)
            energy += rowEnergies[i];
    return groupFloatSum(energy, STRIP_THREADS, scratch);
}
