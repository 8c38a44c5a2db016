#pragma once

// Steps that a whole group takes together.

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// An unsigned key that sorts as the float does.
DEVICE uint orderedKey(float value) {
    const uint bits = as_uint(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

DEVICE float valueOfKey(uint key) { return as_float(key >> 31 ? key & 0x7FFFFFFFU : ~key); }

/// The sum over earlier threads. `scratch` has a word for each thread.
DEVICE int groupExclusiveSum(int value, LOCAL int* scratch) {
    const int team = threadIndex() / 32;
    int sum = teamInclusiveSum(value, scratch);
    if (threadIndex() % 32 == 31)
        scratch[team] = sum;
    syncGroup();
    for (int earlier = 0; earlier < team; ++earlier)
        sum += scratch[earlier];
    syncGroup();
    return sum - value;
}

typedef struct {
    int bin;
    int rankInBin;
} Cut;

/// Finds the bin of the rank-th largest item (rank >= 1) in a histogram of 256 bins, or bin 0 if there are
/// fewer. Thread t of 256 brings the count of bin 255 - t. `shared` is free again after the next barrier.
DEVICE Cut findCut(int count, int rank, LOCAL int* scratch, LOCAL Cut* shared) {
    const int above = groupExclusiveSum(count, scratch);
    if (above < rank && (rank - above <= count || threadIndex() == 255)) {
        shared->bin = 255 - threadIndex();
        shared->rankInBin = rank - above;
    }
    syncGroup();
    return *shared;
}

END_SHARED_TYPES
