#pragma once

// The limit on features: a radix selection over all groups, a byte of the key in each launch.

#include "ops/sift/kernels/sift_access.cl"
#include "primitives/group/kernels/selection.cl"

/// Positive floats sort as their bits do.
DEVICE uint limitKey(KeypointRow keypoint, int bySize) {
    return as_uint(fabs(bySize ? keypoint.size : keypoint.response));
}

/// The selection after that many launches. For the whole group.
DEVICE Selection limitAfter(int digits, GLOBAL const SiftTally* tally, int limit,
                            LOCAL SelectionMemory* memory) {
    Selection kept = selectionOf(limit, 32, true);
    for (int digit = 0; digit < digits; ++digit)
        kept = narrowedTo(kept, findCut(tally->byDigit[digit][binOfThread()], kept.rank, memory));
    return kept;
}

DEVICE bool isKept(KeypointRow keypoint, Selection kept, int bySize) {
    return limitKey(keypoint, bySize) >= kept.bound && !isMaskedOut(keypoint);
}
