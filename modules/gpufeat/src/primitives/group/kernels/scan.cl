#pragma once

// Scans and reductions. A whole group calls each of these together, and `scratch` has a word for each thread.

/// The sum over earlier threads.
DEVICE int groupExclusiveSum(int value, LOCAL int* scratch) {
    const int subgroup = threadIndex() / 32;
    int sum = subgroupInclusiveSum(value, scratch);
    if (threadIndex() % 32 == 31)
        scratch[subgroup] = sum;
    syncGroup();
    for (int earlier = 0; earlier < subgroup; ++earlier)
        sum += scratch[earlier];
    syncGroup();
    return sum - value;
}

/// The sum over all of a group's `threads`.
DEVICE int groupSum(int value, int threads, LOCAL int* scratch) {
    const int ofSubgroup = subgroupSum(value, scratch);
    if (threadIndex() % 32 == 0)
        scratch[threadIndex() / 32] = ofSubgroup;
    syncGroup();
    int sum = 0;
    for (int subgroup = 0; subgroup < threads / 32; ++subgroup)
        sum += scratch[subgroup];
    syncGroup();
    return sum;
}

/// groupExclusiveSum(), which also leaves the sum over all `threads` in `total` until the next call.
DEVICE int groupExclusiveSumAndTotal(int value, int threads, LOCAL int* scratch, LOCAL int* total) {
    const int before = groupExclusiveSum(value, scratch);
    if (threadIndex() == threads - 1)
        *total = before + value;
    syncGroup();
    return before;
}

/// The sum of floats, in a fixed order. It starts with a barrier instead of ending with one.
DEVICE float groupFloatSum(float value, int threads, LOCAL int* scratch) {
    syncGroup();
    value = subgroupFloatSum(value, scratch);
    if (threadIndex() % 32 == 0)
        scratch[threadIndex() / 32] = as_uint(value);
    syncGroup();
    float sum = 0.0f;
    UNROLL
    for (int subgroup = 0; subgroup < threads / 32; ++subgroup)
        sum += as_float((uint)scratch[subgroup]);
    return sum;
}

DEVICE uint groupMax(uint value, LOCAL uint* shared) {
    if (threadIndex() == 0)
        *shared = 0;
    syncGroup();
    atomic_max(shared, value);
    syncGroup();
    return *shared;
}

/// Gives the first thread's value to all.
DEVICE int broadcast(int value, LOCAL int* shared) {
    syncGroup();
    if (threadIndex() == 0)
        *shared = value;
    syncGroup();
    return *shared;
}
