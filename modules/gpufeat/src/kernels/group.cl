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

/// The sum over all of a group's `threads`. `scratch` has a word for each.
DEVICE int groupSum(int value, int threads, LOCAL int* scratch) {
    const int ofTeam = teamSum(value, scratch);
    if (threadIndex() % 32 == 0)
        scratch[threadIndex() / 32] = ofTeam;
    syncGroup();
    int sum = 0;
    for (int team = 0; team < threads / 32; ++team)
        sum += scratch[team];
    syncGroup();
    return sum;
}

END_SHARED_TYPES
