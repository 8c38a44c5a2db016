#pragma once

// Many sums of floats at once, over a group of 64 to 256 threads.

/// The floats of local memory that sumOverGroup() needs.
#define SUM_TABLE_FLOATS(count, threads) ((count) * ((threads) / 2 + 2))

/// Replaces each of a thread's `count` values by its sum over the group, in a fixed order. There must be no
/// more values than threads.
DEVICE void sumOverGroup(float* values, int count, int threads, LOCAL float* table) {
    const int columns = threads / 2;
    const int pitch = columns + 1;
    LOCAL float* own = table + count + threadIndex() % columns;
    if (threadIndex() >= columns) {
        UNROLL
        for (int i = 0; i < count; ++i)
            own[i * pitch] = values[i];
    }
    syncGroup();
    if (threadIndex() < columns) {
        UNROLL
        for (int i = 0; i < count; ++i)
            own[i * pitch] += values[i];
    }
    syncGroup();
    if (threadIndex() < count) {
        float parts[4] = {0.0f};
        UNROLL
        for (int k = 0; k < columns; ++k)
            parts[k % 4] += table[count + threadIndex() * pitch + k];
        table[threadIndex()] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
    syncGroup();
    UNROLL
    for (int i = 0; i < count; ++i)
        values[i] = table[i];
}
