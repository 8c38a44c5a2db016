#pragma once

// What the shared kernels may use, for CUDA; opencl/dialect.cl is the other half. Functions that OpenCL C
// has keep its names. Kernels are compiled with --fmad=false, so only fma() fuses.

#include "runtime/kernels/shared_types.h"

#include <cuda_pipeline_primitives.h>

// The kernel itself is a device function; entry.cuh wraps it. A tuned one has its registers limited so that
// `resident` groups fit on a multiprocessor.
#define TUNED_KERNEL(name, groupSize, resident)                                                              \
    constexpr int name##GroupSize = groupSize;                                                               \
    constexpr int name##Resident = resident;                                                                 \
    __device__ __forceinline__ void name
#define KERNEL(name, groupSize) TUNED_KERNEL(name, groupSize, 0)
#define DEVICE __device__ __forceinline__
#define HAS_DOUBLES
#define HAS_DEVICE_FENCE
#if __CUDA_ARCH__ >= 800
#define HAS_TENSOR_CORES
#endif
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

DEVICE int threadIndex() {
    // Otherwise each division of it allows for a negative sign.
    __builtin_assume(threadIdx.x < 1024);
    return threadIdx.x;
}
DEVICE int groupX() { return blockIdx.x; }
DEVICE int groupY() { return blockIdx.y; }
DEVICE int groupZ() { return blockIdx.z; }
DEVICE int groupsInX() { return gridDim.x; }
DEVICE void syncGroup() { __syncthreads(); }
/// Also lets the group's threads read what they wrote to global memory.
DEVICE void syncGroupGlobally() { __syncthreads(); }
/// Other groups see this thread's earlier atomic operations before its later ones.
DEVICE void fenceDevice() { __threadfence(); }

DEVICE uint atomic_add(uint* address, uint value) { return atomicAdd(address, value); }
DEVICE uint atomic_inc(uint* address) { return atomicAdd(address, 1U); }
DEVICE uint atomic_cmpxchg(uint* address, uint old, uint value) { return atomicCAS(address, old, value); }
DEVICE uint atomic_or(uint* address, uint value) { return atomicOr(address, value); }
DEVICE uint atomic_min(uint* address, uint value) { return atomicMin(address, value); }
DEVICE uint atomic_max(uint* address, uint value) { return atomicMax(address, value); }

DEVICE int clamp(int value, int low, int high) { return min(max(value, low), high); }
DEVICE int popcount(uint bits) { return __popc(bits); }
DEVICE int clz(uint bits) { return __clz(bits); }
DEVICE Long mul_hi(Long a, Long b) { return __mul64hi(a, b); }
DEVICE std::uint64_t mul_hi(std::uint64_t a, std::uint64_t b) { return __umul64hi(a, b); }
DEVICE double as_double(std::uint64_t bits) { return __longlong_as_double(bits); }
DEVICE std::uint64_t as_ulong(double value) { return __double_as_longlong(value); }
DEVICE float as_float(uint bits) { return __uint_as_float(bits); }
DEVICE uint as_uint(float value) { return __float_as_uint(value); }
DEVICE int convert_int_rte(float value) { return __float2int_rn(value); }
DEVICE float convert_float_rte(int value) { return __int2float_rn(value); }
DEVICE float convert_float_rte(Long value) { return __ll2float_rn(value); }
DEVICE float divideRounded(float a, float b) { return __fdiv_rn(a, b); }
DEVICE float sqrtRounded(float value) { return __fsqrt_rn(value); }

// One instruction each, good to about 2 units in the last place.
#define GPUFEAT_APPROXIMATE(name, instruction)                                                               \
    DEVICE float name(float value) {                                                                         \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(value));                                            \
        return value;                                                                                        \
    }
GPUFEAT_APPROXIMATE(native_recip, "rcp")
GPUFEAT_APPROXIMATE(native_sqrt, "sqrt")
GPUFEAT_APPROXIMATE(native_rsqrt, "rsqrt")
GPUFEAT_APPROXIMATE(native_exp2, "ex2")
// From -pi to pi, these are good to 5e-7.
GPUFEAT_APPROXIMATE(native_sin, "sin")
GPUFEAT_APPROXIMATE(native_cos, "cos")

// fixedPoint(a, b) is a * b rounded to a whole number below 2^23, if `a` was first scaled by 2 to this
// exponent and `b` by this scale. The product is then subnormal, so its bits are that number.
#define FIXED_FIRST_EXPONENT (-75.0f)
#define FIXED_SECOND_SCALE 0x1p-74f
DEVICE uint fixedPoint(float a, float b) { return as_uint(a * b); }

/// Waits for this thread's asynchronous copies to local memory. It comes before the barrier.
DEVICE void finishCopies() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

// These return their argument, but hide how it was computed. Otherwise the compiler takes a sum apart and
// redoes it in 64 bits for every use.
DEVICE uint opaque(uint value) {
    asm("" : "+r"(value));
    return value;
}
template <class Element>
DEVICE Element* opaqueGlobal(Element* pointer) {
    asm("" : "+l"(pointer));
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

#define guarded(base) (base) // only llvmpipe needs more

// Byte addresses in local memory as numbers, so that an array's start can be added in ahead of time.
DEVICE uint localAddress(const uint* array) { return __cvta_generic_to_shared(array); }
DEVICE void addAtAddress(uint* /*array*/, uint address, uint value) {
    asm volatile("red.shared.add.u32 [%0], %1;" : : "r"(address), "r"(value));
}

/// A place in local memory, for inline PTX.
DEVICE uint ptxAddress(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// For a large output, which would otherwise push the input out of the cache.
DEVICE void streamQuad(float4* to, float4 quad) { __stcs(to, quad); }

DEVICE uint dotOfBytes(uint a, uint b) { return __dp4a(a, b, 0U); }

/// The four bytes that start `skipped` bytes (0 to 3) into `low` and run on into `high`.
DEVICE uint bytesAcross(uint low, uint high, int skipped) { return __funnelshift_r(low, high, 8 * skipped); }

/// Each byte is the one of `low` (0 to 3) or `high` (4 to 7) that its hexadecimal digit of `places` names.
DEVICE uint pickBytes(uint low, uint high, uint places) { return __byte_perm(low, high, places); }

DEVICE uint bytesApart(uint a, uint b) { return __vabsdiffu4(a, b); }
DEVICE uint addDotOfBytes(uint a, uint b, uint sum) { return __dp4a(a, b, sum); }
/// Two signed shorts times the low or the high two bytes of a word.
DEVICE int addDotOfShorts(uint shorts, uint bytes, bool isHigh, int sum) {
    if (isHigh)
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
    else
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
    return sum;
}

// Two 16-bit lanes. sm_90 has instructions for them; the toolkit emulates those on older GPUs.
using Pair = uint;
DEVICE Pair asPair(uint bits) { return bits; }
DEVICE uint pairBits(Pair pair) { return pair; }
DEVICE Pair pairMin(Pair a, Pair b) { return __vminu2(a, b); }
DEVICE Pair pairMax(Pair a, Pair b) { return __vmaxu2(a, b); }
DEVICE Pair pairMin3(Pair a, Pair b, Pair c) { return __vimin3_u16x2(a, b, c); }
DEVICE Pair pairMax3(Pair a, Pair b, Pair c) { return __vimax3_u16x2(a, b, c); }

// A subgroup is 32 consecutive threads, which is a warp. The whole group calls these together, with a word of
// scratch a thread.
DEVICE int subgroupInclusiveSum(int value, int* /*scratch*/) {
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const int earlier = __shfl_up_sync(~0U, value, distance);
        if (threadIndex() % 32 >= distance)
            value += earlier;
    }
    return value;
}

DEVICE int subgroupSum(int value, int* scratch) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0U, value);
#else
    return __shfl_sync(~0U, subgroupInclusiveSum(value, scratch), 31);
#endif
}

DEVICE float subgroupFloatSum(float value, int* /*scratch*/) {
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

/// Brings a subgroup's threads back in step after a loop of uneven length. For speed alone.
DEVICE void rejoinSubgroup() { __syncwarp(); }
/// Orders local memory within each subgroup.
DEVICE void syncSubgroups() { __syncwarp(); }

} // namespace cv::gpufeat::impl
