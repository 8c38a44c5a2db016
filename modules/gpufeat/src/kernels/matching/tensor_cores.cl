#pragma once

// A team's dot products of 32 queries with 32 train rows in local memory, 32 bytes of each at a step. Lane
// 4g + t gets those of queries g + 8i with train rows 2t + rowAtPlace(j). A device without tensor cores gets
// the same slowly, so that tests can run what is built on them.

#include "kernels/matching/scan_tiles.cl"

BEGIN_SHARED_TYPES

enum { TEAM_QUERIES = 32, LANE_PLACES = 8, STEP_QUADS = 2 };
enum { PRODUCT_OF_BITS, PRODUCT_OF_BYTES, PRODUCT_OF_HALVES };

/// Integers, or for halves the bits of floats.
typedef struct {
    uint of[THREAD_QUERIES][LANE_PLACES];
} ProductSums;

/// For bits and bytes.
DEVICE uint addDotOfQuads(int product, uint sum, uint4 a, uint4 b) {
    if (product == PRODUCT_OF_BITS)
        return sum + popcount(a.x & b.x) + popcount(a.y & b.y) + popcount(a.z & b.z) + popcount(a.w & b.w);
    return addDotOfBytes(a.w, b.w,
                         addDotOfBytes(a.z, b.z, addDotOfBytes(a.y, b.y, addDotOfBytes(a.x, b.x, sum))));
}

#ifdef HAS_TENSOR_CORES

/// Each lane names a quad. Word m of lane 4g + t is word t of the quad that lane 8m + g named.
DEVICE uint4 loadFragments(LOCAL const uint4* quad) {
    uint x, y, z, w;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(ptxAddress(quad))
                 : "memory");
    const uint4 fragments = {x, y, z, w};
    return fragments;
}

#define MULTIPLY_FRAGMENTS(shape)                                                                            \
    UNROLL                                                                                                   \
    for (int piece = 0; piece < THREAD_QUERIES * LANE_PLACES / 4; ++piece) {                                 \
        const int i = piece / (LANE_PLACES / 2) * 2;                                                         \
        const int j = piece % (LANE_PLACES / 2) * 2;                                                         \
        const uint4 a = ofQueries[i / 2];                                                                    \
        const uint4 b = ofTrains[j / 4];                                                                     \
        asm("mma.sync.aligned." shape " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"               \
            : "+r"(sums->of[i][j]), "+r"(sums->of[i][j + 1]), "+r"(sums->of[i + 1][j]),                      \
              "+r"(sums->of[i + 1][j + 1])                                                                   \
            : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(j % 4 ? b.z : b.x), "r"(j % 4 ? b.w : b.y));       \
    }

DEVICE void addProducts(int product, ProductSums* sums, LOCAL const uint4* queries,
                        LOCAL const uint4* trains) {
    const int lane = threadIndex() % 32;
    uint4 ofQueries[2];
    uint4 ofTrains[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
        ofQueries[i] = loadFragments(queries + (16 * i + lane % 16) * CHUNK_STEP + lane / 16);
        ofTrains[i] = loadFragments(trains + ((2 * i + lane / 16) * PART_STRIDE + lane % 8) * CHUNK_STEP +
                                    lane / 8 % 2);
    }
    if (product == PRODUCT_OF_BITS) {
        MULTIPLY_FRAGMENTS("m16n8k256.row.col.s32.b1.b1.s32.and.popc")
    } else if (product == PRODUCT_OF_BYTES) {
        MULTIPLY_FRAGMENTS("m16n8k32.row.col.s32.u8.u8.s32")
    } else {
        MULTIPLY_FRAGMENTS("m16n8k16.row.col.f32.f16.f16.f32")
    }
}

#undef MULTIPLY_FRAGMENTS

#else

/// For a finite half in the low 16 bits. Subnormals may become 0.
DEVICE float valueOfHalf(uint bits) {
    return as_float((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13) * 0x1p112f;
}

DEVICE uint addStep(int product, uint sum, LOCAL const uint4* a, LOCAL const uint4* b) {
    if (product != PRODUCT_OF_HALVES)
        return addDotOfQuads(product, addDotOfQuads(product, sum, a[0], b[0]), a[1], b[1]);
    for (int i = 0; i < 16; ++i)
        sum = as_uint(as_float(sum) + valueOfHalf(((LOCAL const uint*)a)[i / 2] >> i % 2 * 16) *
                                          valueOfHalf(((LOCAL const uint*)b)[i / 2] >> i % 2 * 16));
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

END_SHARED_TYPES
