#pragma once

// The tensor-core instructions of NVIDIA's sm_80 and later, for CUDA and for NVIDIA's OpenCL. One step
// multiplies 16 rows of a matrix A with 8 rows of a matrix B, over 32 bytes of each. A whole subgroup takes
// it together. Lane 4g + t holds words t and t + 4 of A's rows g and g + 8 and of B's row g. It gets the
// products of those two rows of A with rows 2t and 2t + 1 of B.

/// The sums are integers, or for fp16 the bits of floats. The last gives the sums of the first. It is for
/// GPUs from Blackwell on, which have no instruction for bits and emulate it slowly.
enum { PRODUCT_OF_BITS, PRODUCT_OF_BYTES, PRODUCT_OF_FP16, PRODUCT_OF_BITS_AS_BYTES };

#ifdef HAS_TENSOR_CORES

/// Each lane gives the ptxAddress() of 16 bytes. Word m of lane 4g + t is then word t of those of lane 8m +
/// g.
DEVICE uint4 loadFragments(uint address) {
    uint x, y, z, w;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(address));
    const uint4 fragments = {x, y, z, w};
    return fragments;
}

#define MULTIPLY(shape, upperSums, lowerSums, a, firstOfB, secondOfB)                                        \
    asm("mma.sync.aligned." shape " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                   \
        : "+r"((upperSums)[0]), "+r"((upperSums)[1]), "+r"((lowerSums)[0]), "+r"((lowerSums)[1])             \
        : "r"((a).x), "r"((a).y), "r"((a).z), "r"((a).w), "r"(firstOfB), "r"(secondOfB))
#define SHAPE_OF_BYTES "m16n8k32.row.col.s32.u8.u8.s32"

DEVICE uint withEachByteMirrored(uint word) {
    asm("brev.b32 %0, %0;" : "+r"(word));
    return pickBytes(word, 0, 0x0123);
}

/// Takes one bit of every byte at a time. Bit k of A stays in its place, and that of B moves to place 7 - k.
/// So each pair of ones adds 128, and a mask is all that an operand needs.
DEVICE void multiplyBitsAsBytes(uint* upperSums, uint* lowerSums, uint4 a, uint firstOfB, uint secondOfB) {
    const uint first = withEachByteMirrored(firstOfB);
    const uint second = withEachByteMirrored(secondOfB);
    uint sums[4] = {0, 0, 0, 0};
    UNROLL
    for (int k = 0; k < 8; ++k) {
        const uint ofA = 0x01010101U << k;
        const uint ofB = 0x80808080U >> k;
        const uint4 bitsOfA = {a.x & ofA, a.y & ofA, a.z & ofA, a.w & ofA};
        MULTIPLY(SHAPE_OF_BYTES, sums, sums + 2, bitsOfA, first & ofB, second & ofB);
    }
    UNROLL
    for (int i = 0; i < 2; ++i) {
        upperSums[i] += sums[i] >> 7;
        lowerSums[i] += sums[2 + i] >> 7;
    }
}

/// Adds to two sums for row g and two for row g + 8. `product` should be a constant.
/// @param a Word t of rows g and g + 8, and then word t + 4 of both.
DEVICE void multiplyFragments(int product, uint* upperSums, uint* lowerSums, uint4 a, uint firstOfB,
                              uint secondOfB) {
    if (product == PRODUCT_OF_BITS)
        MULTIPLY("m16n8k256.row.col.s32.b1.b1.s32.and.popc", upperSums, lowerSums, a, firstOfB, secondOfB);
    else if (product == PRODUCT_OF_BITS_AS_BYTES)
        multiplyBitsAsBytes(upperSums, lowerSums, a, firstOfB, secondOfB);
    else if (product == PRODUCT_OF_BYTES)
        MULTIPLY(SHAPE_OF_BYTES, upperSums, lowerSums, a, firstOfB, secondOfB);
    else
        MULTIPLY("m16n8k16.row.col.f32.f16.f16.f32", upperSums, lowerSums, a, firstOfB, secondOfB);
}

#undef SHAPE_OF_BYTES
#undef MULTIPLY

#endif
