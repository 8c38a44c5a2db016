#pragma once

// What the kernels on tensor cores share. They find |a|^2 + |b|^2 - 2 a.b, which is exactly the Hamming
// distance of bits and the squared distance of bytes; from fp16 it is a lower bound on the squared distance
// of floats.
//
// Within a round of tiles a pair of rows is ranked by a key: an int that sorts as that value does, above the
// train row's place in its part.

#include "ops/matching/kernels/row_sets.cl"

enum { PLACE_BITS = 7, PLACE_MASK = (1 << PLACE_BITS) - 1, NO_KEY = 0x7FFFFFFF & ~PLACE_MASK };

typedef struct {
    int first;
    int second;
} TwoKeys;

DEVICE TwoKeys noKeys(void) {
    const TwoKeys none = {NO_KEY, NO_KEY};
    return none;
}

DEVICE TwoKeys withKeys(TwoKeys keys, int a, int b) {
    const int lower = min(a, b);
    const TwoKeys updated = {min(keys.first, lower),
                             min(min(keys.second, max(a, b)), max(keys.first, lower))};
    return updated;
}

DEVICE int keyOfBound(float product, RowTerms query, RowTerms train, int place) {
    const float bound = fma(product * train.scale, -2 * query.scale, query.lowNorm + train.lowNorm);
    return (as_uint(bound) & ~PLACE_MASK) | place;
}

/// A float's bits. Negative bounds sort among themselves in reverse, which is harmless once they all count as
/// 0.
DEVICE uint boundOfKey(int key) { return max(key, 0) & ~PLACE_MASK; }

DEVICE RowTerms termsOfRow(RowRange fp16, int row) { return fp16.terms[min(row, fp16.end - 1)]; }

/// A thread's share of whether every reduced float is a byte.
DEVICE bool areWholeHere(GLOBAL const uchar* reduced, ScanParams p) {
    int areWhole = true;
    UNROLL
    for (int first = 0; first < MAX_REDUCE_GROUPS; first += MATCH_THREADS)
        areWhole &= ((GLOBAL const ReducedHeader*)reduced)
                        ->isWholeInGroup[min(first + threadIndex(), p.reduced.groups - 1)];
    return areWhole;
}
