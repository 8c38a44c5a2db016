#pragma once

// Two differences of Gaussians as fp16 numbers in one word. Rounding keeps their order but for a few new
// ties, so every extremum is still one.

#ifdef HAS_TENSOR_CORES // whose cards have these instructions

DEVICE uint packFp16(float low, float high) {
    uint pair;
    asm("cvt.rz.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

DEVICE uint higherFp16(uint a, uint b) {
    asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

DEVICE uint lowerFp16(uint a, uint b) {
    asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

/// Sets the top bit of each half where they are equal.
DEVICE uint equalFp16(uint a, uint b) {
    asm("set.eq.u32.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

#else

DEVICE uint fp16Bits(float value) {
    const uint bits = as_uint(value * 0x1p-112f);
    return (bits >> 13 & 0x7FFF) | (bits >> 16 & 0x8000);
}

DEVICE uint packFp16(float low, float high) { return fp16Bits(low) | fp16Bits(high) << 16; }

// The first is right if either number is positive, and the second if either is negative.
DEVICE uint higherFp16(uint a, uint b) {
    return pairBits(pairMax(asPair(a ^ 0x80008000U), asPair(b ^ 0x80008000U))) ^ 0x80008000U;
}
DEVICE uint lowerFp16(uint a, uint b) { return pairBits(pairMax(asPair(a), asPair(b))); }

DEVICE uint equalFp16(uint a, uint b) { return ~((((a ^ b) & 0x7FFF7FFFU) + 0x7FFF7FFFU) | (a ^ b)); }

#endif
