#pragma once

// The arithmetic that defines a distance. Every kernel sums in this order, so all give the same bits.

#include "ops/matching/kernels/matching.h"

/// `sum` is an integer, or for the float metrics a float's bits.
DEVICE uint addWord(int metric, uint sum, uint a, uint b) {
    const float difference = as_float(a) - as_float(b);
    switch (metric) {
    case METRIC_BITS:
        return sum + popcount(a ^ b);
    case METRIC_BYTES_L1:
        return addDotOfBytes(bytesApart(a, b), 0x01010101U, sum);
    case METRIC_BYTES_L2:
        return addDotOfBytes(bytesApart(a, b), bytesApart(a, b), sum);
    case METRIC_FLOATS_L1:
        return as_uint(as_float(sum) + fabs(difference));
    default:
        return as_uint(fma(difference, difference, as_float(sum)));
    }
}

DEVICE uint addQuad(int metric, uint sum, uint4 a, uint4 b) {
    sum = addWord(metric, sum, a.x, b.x);
    sum = addWord(metric, sum, a.y, b.y);
    sum = addWord(metric, sum, a.z, b.z);
    return addWord(metric, sum, a.w, b.w);
}

/// Runs CALL(m) with the metric as a constant m, so that each metric has a loop of its own.
#define FOR_METRIC(metric, CALL)                                                                             \
    ((metric) == METRIC_BITS        ? CALL(METRIC_BITS)                                                      \
     : (metric) == METRIC_BYTES_L1  ? CALL(METRIC_BYTES_L1)                                                  \
     : (metric) == METRIC_BYTES_L2  ? CALL(METRIC_BYTES_L2)                                                  \
     : (metric) == METRIC_FLOATS_L1 ? CALL(METRIC_FLOATS_L1)                                                 \
                                    : CALL(METRIC_FLOATS_L2))

/// The distance, but for any root.
DEVICE float valueOfSum(int metric, int finish, uint sum) {
    return metric >= METRIC_FLOATS_L1 ? as_float(sum) : (finish == FINISH_HALF ? 0.5f : 1.0f) * (float)sum;
}

/// From here on, unequal whole numbers can have the same float root.
#define FIRST_AMBIGUOUS_ROOT 2048.0f

DEVICE float distanceOfSum(int metric, int finish, uint sum) {
    const float value = valueOfSum(metric, finish, sum);
    return finish == FINISH_ROOT ? sqrtRounded(value) : value;
}

/// Rounding both rows to 11 bits moves 2 a.b by at most 2^-10 (|a|^2 + |b|^2). The rest covers every float32
/// operation on the way, the exact distance's included, which together stay below 2^-21 of that an element.
DEVICE float errorShareOfFp16(int quads) { return 0x1p-10f + 0x1p-18f * max(quads, 64); }
