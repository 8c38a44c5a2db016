#pragma once

// The tensor-core instructions of NVIDIA's sm_80 and later, for CUDA and for NVIDIA's OpenCL. One step
// multiplies 16 rows of a matrix A with 8 rows of a matrix B, over 32 bytes of each. A whole subgroup takes
// it together. Lane 4g + t holds words t and t + 4 of A's rows g and g + 8 and of B's row g. It gets the
// products of those two rows of A with rows 2t and 2t + 1 of B.

/// The sums are integers, or for fp16 the bits of floats.
enum { PRODUCT_OF_BITS, PRODUCT_OF_BYTES, PRODUCT_OF_FP16 };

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

/// Adds to two sums for row g and two for row g + 8. `product` should be a constant.
/// @param a Word t of rows g and g + 8, and then word t + 4 of both.
DEVICE void multiplyFragments(int product, uint* upperSums, uint* lowerSums, uint4 a, uint firstOfB,
                              uint secondOfB) {
#define MULTIPLY(shape)                                                                                      \
    asm("mma.sync.aligned." shape " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                   \
        : "+r"(upperSums[0]), "+r"(upperSums[1]), "+r"(lowerSums[0]), "+r"(lowerSums[1])                     \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(firstOfB), "r"(secondOfB))
    if (product == PRODUCT_OF_BITS)
        MULTIPLY("m16n8k256.row.col.s32.b1.b1.s32.and.popc");
    else if (product == PRODUCT_OF_BYTES)
        MULTIPLY("m16n8k32.row.col.s32.u8.u8.s32");
    else
        MULTIPLY("m16n8k16.row.col.f32.f16.f16.f32");
#undef MULTIPLY
}

#endif
