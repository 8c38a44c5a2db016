#pragma once

// A candidate is one number: its score above its index, so that the best is the greatest and none are equal.
// 0 is no candidate. Lists of them are in no order.

#include "kernels/group.cl"
#include "kernels/search/template_search.h"

BEGIN_SHARED_TYPES

typedef Offset Candidate;

DEVICE Candidate candidateOf(float score, uint index) {
    const uint points = (uint)convert_int_rte(fmin(fmax(score, -1.0f), 1.0f) * 0x1p30f) + (1U << 31);
    return (Candidate)points << 32 | (uint)~index;
}
DEVICE float scoreOf(Candidate candidate) { return (int)((uint)(candidate >> 32) - (1U << 31)) * 0x1p-30f; }
DEVICE uint indexOf(Candidate candidate) { return ~(uint)candidate; }

typedef struct {
    int scratch[POSE_THREADS];
    uint histogram[256];
    Cut cut;
    uint gathered;
} SelectionSpace;

/// The group finds a bound above 0 such that `wanted` of the candidates below `ceiling` are at or above it,
/// or all of them if there are fewer. It also sets `gathered` to 0.
DEVICE Candidate floorOfBest(GLOBAL const Candidate* list, int length, Candidate ceiling, int wanted,
                             LOCAL SelectionSpace* space) {
    Candidate bound = 0;
    int shift = length > wanted ? 56 : -1;
    while (shift >= 0) {
        space->histogram[threadIndex()] = 0;
        syncGroup();
        UNROLL_BY(4)
        for (int i = threadIndex(); i < length; i += POSE_THREADS) {
            const Candidate candidate = list[i];
            if (candidate != 0 && candidate < ceiling && (candidate ^ bound) >> shift >> 8 == 0)
                atomic_inc(&space->histogram[candidate >> shift & 255]);
        }
        syncGroup();
        const Cut cut = findCut(space->histogram[255 - threadIndex()], wanted, space->scratch, &space->cut);
        bound |= (Candidate)cut.bin << shift;
        wanted = cut.rankInBin;
        shift = (int)space->histogram[cut.bin] > wanted ? shift - 8 : -1;
        syncGroup();
    }
    if (threadIndex() == 0)
        space->gathered = 0;
    syncGroup();
    return bound > 0 ? bound : 1;
}

END_SHARED_TYPES
