#pragma once

// Several sums of floats at once, over a group of 64 to 256 threads.

enum { SUMS_AT_ONCE = 8, SUM_PARTS = 8, SUM_PITCH = 256 + SUM_PARTS };

typedef struct {
    float terms[SUMS_AT_ONCE][SUM_PITCH];
    float parts[SUMS_AT_ONCE][SUM_PARTS];
    float sums[SUMS_AT_ONCE];
} SumTable;

/// Replaces each of a thread's SUMS_AT_ONCE values by its sum over a group of 64 or more, in a fixed order.
DEVICE void sumOverGroup(float* values, int threads, LOCAL SumTable* table) {
    UNROLL
    for (int i = 0; i < SUMS_AT_ONCE; ++i)
        table->terms[i][threadIndex()] = values[i];
    syncGroup();
    if (threadIndex() < SUMS_AT_ONCE * SUM_PARTS) {
        float part = 0.0f;
        UNROLL
        for (int k = 0; k < threads / SUM_PARTS; ++k)
            part += table->terms[threadIndex() / SUM_PARTS][k * SUM_PARTS + threadIndex() % SUM_PARTS];
        table->parts[threadIndex() / SUM_PARTS][threadIndex() % SUM_PARTS] = part;
    }
    syncGroup();
    if (threadIndex() < SUMS_AT_ONCE) {
        float sum = 0.0f;
        UNROLL
        for (int k = 0; k < SUM_PARTS; ++k)
            sum += table->parts[threadIndex()][k];
        table->sums[threadIndex()] = sum;
    }
    syncGroup();
    UNROLL
    for (int i = 0; i < SUMS_AT_ONCE; ++i)
        values[i] = table->sums[i];
}
