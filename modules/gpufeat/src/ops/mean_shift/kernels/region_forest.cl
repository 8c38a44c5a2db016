#pragma once

// Regions that threads join at the same time. `parents` leads from a region to an earlier one, and so to the
// first of those joined with it: the outcome does not depend on the order.

#include "ops/mean_shift/kernels/colour_words.cl"
#include "ops/mean_shift/kernels/mean_shift.h"

DEVICE uint pixelOfThread(void) { return (uint)groupX() * REGION_THREADS + threadIndex(); }

/// An atomic read, as others may be writing.
DEVICE uint parentOf(GLOBAL uint* parents, uint region) { return atomic_or(parents + region, 0U); }

/// Shortens the path as it goes.
DEVICE uint rootOf(GLOBAL uint* parents, uint region) {
    uint parent = parentOf(parents, region);
    while (parent != region) {
        const uint next = parentOf(parents, parent);
        if (next != parent)
            atomic_min(parents + region, next);
        region = parent;
        parent = next;
    }
    return region;
}

DEVICE void joinRegions(GLOBAL uint* parents, uint a, uint b) {
    while (a != b) {
        a = rootOf(parents, a);
        b = rootOf(parents, b);
        const uint later = max(a, b);
        b = min(a, b);
        // If it has been given a parent meanwhile, that one is still to be joined.
        const uint displaced = atomic_min(parents + later, b);
        a = displaced == later ? b : displaced;
    }
}
