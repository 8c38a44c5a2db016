#pragma once

// How a group of a launch that makes levels begins.

#include "ops/sift/kernels/scale_space.h"

/// For the stages that count the extrema. The first launch of a scale space does this on its way.
DEVICE void clearCounters(GLOBAL uint* counters, int words, int threads) {
    UNROLL_BY(1)
    for (int i = groupX() * threads + threadIndex(); i < words; i += groupsInX() * threads)
        counters[groupY() * words + i] = 0;
}

DEVICE GLOBAL const Octave* octaveOfTile(GLOBAL const Octave* octaves, const BlurParams* p) {
    int index = p->firstOctave;
    while (index + 1 < p->endOctave && p->firstTile + groupX() >= octaves[index + 1].firstTile)
        ++index;
    return octaves + index;
}
