#pragma once

// The sum of squares of all that goes through a transform together, which bounds its rounding. Each group
// that transforms rows of squares leaves their sum.

#include "kernels/strips.h"
#include "kernels/templates/score_maps.h"

BEGIN_SHARED_TYPES

/// `scratch` has a word for each thread.
DEVICE float sumOverStripGroup(float value, LOCAL int* scratch) {
    syncGroup();
    value = teamFloatSum(value, scratch);
    if (threadIndex() % 32 == 0)
        scratch[threadIndex() / 32] = as_uint(value);
    syncGroup();
    float sum = 0.0f;
    UNROLL
    for (int team = 0; team < STRIP_THREADS / 32; ++team)
        sum += as_float((uint)scratch[team]);
    return sum;
}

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
    return sumOverStripGroup(energy, scratch);
}

END_SHARED_TYPES
