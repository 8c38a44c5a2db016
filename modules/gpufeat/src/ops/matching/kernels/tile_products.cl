#pragma once

// A subgroup's dot products of 32 queries with 32 train rows in local memory, 32 bytes of each at a step.
// Lane 4g + t gets those of queries g + 8i with train rows 2t + rowAtPlace(j). A device without tensor cores
// gets the same slowly, so that tests can run what is built on them.

#include "ops/matching/kernels/scan_tiles.cl"
#include "primitives/tensor_cores/kernels/tensor_cores.cl"

enum { SUBGROUP_QUERIES = 32, LANE_PLACES = 8, STEP_QUADS = 2 };

/// Integers, or for fp16 the bits of floats.
typedef struct {
    uint of[THREAD_QUERIES][LANE_PLACES];
} ProductSums;

/// For bits and bytes.
DEVICE uint addDotOfQuads(int product, uint sum, uint4 a, uint4 b) {
    if (product != PRODUCT_OF_BYTES)
        return sum + popcount(a.x & b.x) + popcount(a.y & b.y) + popcount(a.z & b.z) + popcount(a.w & b.w);
    return addDotOfBytes(a.w, b.w,
                         addDotOfBytes(a.z, b.z, addDotOfBytes(a.y, b.y, addDotOfBytes(a.x, b.x, sum))));
}

#ifdef HAS_TENSOR_CORES

DEVICE void multiplyTile(int product, ProductSums* sums, const uint4* ofQueries, const uint4* ofTrains) {
    UNROLL
    for (int piece = 0; piece < THREAD_QUERIES * LANE_PLACES / 4; ++piece) {
        const int i = piece / (LANE_PLACES / 2) * 2;
        const int j = piece % (LANE_PLACES / 2) * 2;
        const uint4 b = ofTrains[j / 4];
        multiplyFragments(product, sums->of[i] + j, sums->of[i + 1] + j, ofQueries[i / 2], j % 4 ? b.z : b.x,
                          j % 4 ? b.w : b.y);
    }
}

DEVICE void addProducts(int product, ProductSums* sums, LOCAL const uint4* queries,
                        LOCAL const uint4* trains) {
    const int lane = threadIndex() % 32;
    uint4 ofQueries[2];
    uint4 ofTrains[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
        ofQueries[i] = loadFragments(ptxAddress(queries + (16 * i + lane % 16) * CHUNK_STEP + lane / 16));
        ofTrains[i] = loadFragments(
            ptxAddress(trains + ((2 * i + lane / 16) * PART_STRIDE + lane % 8) * CHUNK_STEP + lane / 8 % 2));
    }
    // One branch for the whole tile, not one for each instruction.
    if (product == PRODUCT_OF_BITS)
        multiplyTile(PRODUCT_OF_BITS, sums, ofQueries, ofTrains);
    else if (product == PRODUCT_OF_BITS_AS_BYTES)
        multiplyTile(PRODUCT_OF_BITS_AS_BYTES, sums, ofQueries, ofTrains);
    else if (product == PRODUCT_OF_BYTES)
        multiplyTile(PRODUCT_OF_BYTES, sums, ofQueries, ofTrains);
    else
        multiplyTile(PRODUCT_OF_FP16, sums, ofQueries, ofTrains);
}

#else

/// For a finite fp16 in the low 16 bits. Subnormals may become 0.
DEVICE float valueOfFp16(uint bits) {
    return as_float((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13) * 0x1p112f;
}

DEVICE uint addStep(int product, uint sum, LOCAL const uint4* a, LOCAL const uint4* b) {
    if (product != PRODUCT_OF_FP16)
        return addDotOfQuads(product, addDotOfQuads(product, sum, a[0], b[0]), a[1], b[1]);
    for (int i = 0; i < 16; ++i)
        sum = as_uint(as_float(sum) + valueOfFp16(((LOCAL const uint*)a)[i / 2] >> i % 2 * 16) *
                                          valueOfFp16(((LOCAL const uint*)b)[i / 2] >> i % 2 * 16));
    return sum;
}

DEVICE void addProducts(int product, ProductSums* sums, LOCAL const uint4* queries,
                        LOCAL const uint4* trains) {
    const int lane = threadIndex() % 32;
    UNROLL_BY(1)
    for (int pair = 0; pair < THREAD_QUERIES * LANE_PLACES; ++pair) {
        const int i = pair / LANE_PLACES;
        const int j = pair % LANE_PLACES;
        sums->of[i][j] = addStep(product, sums->of[i][j], queries + (lane / 4 + 8 * i) * CHUNK_STEP,
                                 trains + (lane % 4 * 2 + rowAtPlace(j)) * CHUNK_STEP);
    }
}

#endif
