#pragma once

// A candidate is one number: its score above its index, so that the best is the greatest and none are equal.
// 0 is no candidate. Lists of them are in no order.

#include "ops/template_search/kernels/template_search.h"
#include "primitives/group/kernels/selection.cl"

DEVICE Candidate candidateOf(float score, uint index) {
    const uint points = (uint)convert_int_rte(fmin(fmax(score, -1.0f), 1.0f) * 0x1p30f) + (1U << 31);
    return (Candidate)points << 32 | (uint)~index;
}
DEVICE float scoreOf(Candidate candidate) { return (int)((uint)(candidate >> 32) - (1U << 31)) * 0x1p-30f; }
DEVICE uint indexOf(Candidate candidate) { return ~(uint)candidate; }

typedef struct {
    SelectionMemory selection;
    uint gathered;
} SelectionSpace;

/// The group finds a bound above 0 such that `wanted` of the candidates below `ceiling` are at or above it,
/// or all of them if there are fewer. It also sets `gathered` to 0.
DEVICE Candidate floorOfBest(GLOBAL const Candidate* list, int length, Candidate ceiling, int wanted,
                             LOCAL SelectionSpace* space) {
    Selection best = startSelection(wanted, 64, length > wanted, &space->selection);
    while (!best.isDone) {
        UNROLL_BY(4)
        for (int i = threadIndex(); i < length; i += POSE_THREADS)
            if (list[i] != 0 && list[i] < ceiling)
                countKey(best, list[i], space->selection.bins);
        best = finishRound(best, &space->selection);
    }
    if (threadIndex() == 0)
        space->gathered = 0;
    syncGroup();
    return best.bound > 0 ? best.bound : 1;
}
