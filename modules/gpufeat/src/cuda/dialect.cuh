#pragma once

// What the shared kernels may use, for CUDA; opencl/dialect.cl is the other half. Functions that OpenCL C
// has keep its names. Kernels are compiled with --fmad=false, so only fma() fuses.

#include <cstdint>

// The kernel itself is a device function; kernels.cu wraps it.
#define KERNEL(name, groupSize)                                                                              \
    constexpr int name##GroupSize = groupSize;                                                               \
    __device__ __forceinline__ void name
#define DEVICE __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__ __align__(16)
#define UNROLL _Pragma("unroll")
#define PRAGMA(text) _Pragma(#text)
#define UNROLL_BY(times) PRAGMA(unroll times)

namespace cv::gpufeat::impl {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using Long = long long;

DEVICE int threadIndex() { return threadIdx.x; }
DEVICE int groupX() { return blockIdx.x; }
DEVICE int groupY() { return blockIdx.y; }
DEVICE int groupZ() { return blockIdx.z; }
DEVICE int groupsInX() { return gridDim.x; }
DEVICE void syncGroup() { __syncthreads(); }

DEVICE uint atomic_add(uint* address, uint value) { return atomicAdd(address, value); }
DEVICE uint atomic_inc(uint* address) { return atomicAdd(address, 1U); }
DEVICE uint atomic_or(uint* address, uint value) { return atomicOr(address, value); }
DEVICE uint atomic_min(uint* address, uint value) { return atomicMin(address, value); }
DEVICE uint atomic_max(uint* address, uint value) { return atomicMax(address, value); }

DEVICE int clamp(int value, int low, int high) { return min(max(value, low), high); }
DEVICE int popcount(uint bits) { return __popc(bits); }
DEVICE int clz(uint bits) { return __clz(bits); }
DEVICE Long mul_hi(Long a, Long b) { return __mul64hi(a, b); }
DEVICE float as_float(uint bits) { return __uint_as_float(bits); }
DEVICE uint as_uint(float value) { return __float_as_uint(value); }
DEVICE int convert_int_rte(float value) { return __float2int_rn(value); }
DEVICE float convert_float_rte(int value) { return __int2float_rn(value); }
DEVICE float convert_float_rte(Long value) { return __ll2float_rn(value); }
DEVICE float divideRounded(float a, float b) { return __fdiv_rn(a, b); }

/// The four bytes that start `skipped` bytes (1 to 3) into `low` and run on into `high`.
DEVICE uint bytesAcross(uint low, uint high, int skipped) { return __funnelshift_r(low, high, 8 * skipped); }

// Two 16-bit lanes. sm_90 has instructions for them; the toolkit emulates those on older GPUs.
using Pair = uint;
DEVICE Pair asPair(uint bits) { return bits; }
DEVICE uint pairBits(Pair pair) { return pair; }
DEVICE Pair pairMin(Pair a, Pair b) { return __vminu2(a, b); }
DEVICE Pair pairMax(Pair a, Pair b) { return __vmaxu2(a, b); }
DEVICE Pair pairMin3(Pair a, Pair b, Pair c) { return __vimin3_u16x2(a, b, c); }
DEVICE Pair pairMax3(Pair a, Pair b, Pair c) { return __vimax3_u16x2(a, b, c); }

// A team is 32 consecutive threads. The whole group calls these together, with a word of scratch a thread.
DEVICE int teamInclusiveSum(int value, int* /*scratch*/) {
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const int earlier = __shfl_up_sync(~0U, value, distance);
        if (threadIndex() % 32 >= distance)
            value += earlier;
    }
    return value;
}

DEVICE int teamSum(int value, int* scratch) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0U, value);
#else
    return __shfl_sync(~0U, teamInclusiveSum(value, scratch), 31);
#endif
}

} // namespace cv::gpufeat::impl
