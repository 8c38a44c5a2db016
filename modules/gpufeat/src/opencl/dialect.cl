// What the shared kernels may use beside OpenCL C's own functions; cuda/dialect.cuh is the other half.

// Results equal the CPU's only if nothing but fma() fuses.
#pragma OPENCL FP_CONTRACT OFF

#ifdef cl_khr_fp64 // doubles.cl works without
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HAS_DOUBLES
#endif

// A program can hold one kernel of its file. An inline function gets no code unless it is gnu_inline, which
// the build defines WANTED_name as. For the other kernels that is an unknown attribute, and ignored.
#ifdef HAS_ONE_KERNEL
#define IF_WANTED(name) inline __attribute__((WANTED_##name))
#else
#define IF_WANTED(name)
#endif
#define KERNEL(name, groupSize)                                                                              \
    IF_WANTED(name) __kernel __attribute__((reqd_work_group_size(groupSize, 1, 1))) void name
#define TUNED_KERNEL(name, groupSize, resident) KERNEL(name, groupSize)
#ifndef DEVICE // Oclgrind cannot run inlined code
#define DEVICE static inline __attribute__((always_inline))
#endif
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local __attribute__((aligned(16)))
#define UNROLL _Pragma("unroll")
#define PRAGMA(text) _Pragma(#text)
#define UNROLL_BY(times) PRAGMA(unroll times)

typedef long Long;
typedef ulong Offset;

// Mesa's llvmpipe runs a load whose address is the same for all threads, even in a branch or a loop that none
// of them takes. So guarded() adds an offset that seems to depend on the thread. It is always 0, because
// every launch has three dimensions.
#ifdef RUNS_UNIFORM_LOADS_ALWAYS
#define guarded(base) ((base) + get_local_id(0) * (get_work_dim() - 3))
#else
#define guarded(base) (base)
#endif

DEVICE int threadIndex(void) { return get_local_id(0); }
DEVICE int groupX(void) { return guarded(get_group_id(0)); }
DEVICE int groupY(void) { return guarded(get_group_id(1)); }
DEVICE int groupZ(void) { return guarded(get_group_id(2)); }
DEVICE int groupsInX(void) { return get_num_groups(0); }
DEVICE void syncGroup(void) { barrier(CLK_LOCAL_MEM_FENCE); }
DEVICE void syncGroupGlobally(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

/// a / b rounded to nearest, for a >= 0 and b > 0. OpenCL's own division may be 2.5 units off.
DEVICE float divideRounded(float a, float b) {
    const float rough = a / b;
    const float close = fma(fma(-rough, b, a), 1.0f / b, rough);
    const float remainder = fma(-close, b, a);
    const float neighbour = nextafter(close, remainder > 0.0f ? INFINITY : -INFINITY);
    return fabs(fma(-neighbour, b, a)) < fabs(remainder) ? neighbour : close;
}

/// The root rounded to nearest. OpenCL's own may be 3 units off.
DEVICE float sqrtRounded(float value) {
    // The remainders of a tiny value would underflow.
    const bool isTiny = value < 0x1p-60f;
    const float square = isTiny ? value * 0x1p100f : value;
    const float rough = sqrt(square);
    const float close = fma(fma(-rough, rough, square), 0.5f / rough, rough);
    const float below = as_float(as_uint(close) - 1);
    const float above = as_float(as_uint(close) + 1);
    const float root = fma(-below, close, square) <= 0.0f ? below : close;
    const float nearest = fma(-above, close, square) > 0.0f ? above : root;
    return square > 0.0f && square < INFINITY ? nearest * (isTiny ? 0x1p-50f : 1.0f) : rough;
}

DEVICE uint bytesAcross(uint low, uint high, int skipped) {
    return (uint)(upsample(high, low) >> (8 * skipped));
}

#ifdef HAS_PTX_BYTE_INSTRUCTIONS
// NVIDIA's compiler does not find these instructions by itself.
DEVICE uint pickBytes(uint low, uint high, uint places) {
    asm("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(places));
    return low;
}
DEVICE uint bytesApart(uint a, uint b) {
    uint apart;
    asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(apart) : "r"(a), "r"(b), "r"(0));
    return apart;
}
DEVICE uint addDotOfBytes(uint a, uint b, uint sum) {
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}
DEVICE int addDotOfShorts(uint shorts, uint bytes, bool isHigh, int sum) {
    if (isHigh)
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
    else
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
    return sum;
}
DEVICE uint ptxAddress(LOCAL const void* pointer) { return (uint)(size_t)pointer; }
// NVIDIA's mem_fence() reaches only the group.
DEVICE void fenceDevice(void) { asm volatile("membar.gl;" : : : "memory"); }
#else
DEVICE void fenceDevice(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }

// Kernels rely on NVIDIA's precision in these. Another driver's may have as few as 14 good bits.
#undef native_recip
#undef native_sqrt
#undef native_exp2
#undef native_sin
#undef native_cos
#define native_recip(value) (1.0f / (value))
#define native_sqrt sqrt
#define native_exp2 exp2
#define native_sin sin
#define native_cos cos

DEVICE uint pickBytes(uint low, uint high, uint places) {
    const ulong4 bytes = (ulong4)upsample(high, low) >> ((ulong4)places >> (ulong4)(0, 4, 8, 12) & 7) * 8;
    return as_uint(convert_uchar4(bytes));
}
DEVICE uint bytesApart(uint a, uint b) { return as_uint(abs_diff(as_uchar4(a), as_uchar4(b))); }
DEVICE uint addDotOfBytes(uint a, uint b, uint sum) {
    const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
}
DEVICE int addDotOfShorts(uint shorts, uint bytes, bool isHigh, int sum) {
    const uchar4 parts = as_uchar4(isHigh ? bytes >> 16 : bytes);
    return sum + as_short2(shorts).x * parts.x + as_short2(shorts).y * parts.y;
}
#endif

typedef ushort2 Pair;
DEVICE Pair asPair(uint bits) { return as_ushort2(bits); }
DEVICE uint pairBits(Pair pair) { return as_uint(pair); }
DEVICE Pair pairMin(Pair a, Pair b) { return min(a, b); }
DEVICE Pair pairMax(Pair a, Pair b) { return max(a, b); }
DEVICE Pair pairMin3(Pair a, Pair b, Pair c) { return min(min(a, b), c); }
DEVICE Pair pairMax3(Pair a, Pair b, Pair c) { return max(max(a, b), c); }

#ifdef HAS_PTX_BYTE_INSTRUCTIONS
// There a subgroup is a warp.
DEVICE int ofOtherLane(int value, int flippedBits) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(flippedBits));
    return value;
}

DEVICE int subgroupInclusiveSum(int value, LOCAL int* scratch) {
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier;
        asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(earlier) : "r"(value), "r"(distance));
        value += threadIndex() % 32 >= distance ? earlier : 0;
    }
    return value;
}

DEVICE int subgroupSum(int value, LOCAL int* scratch) {
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2)
        value += ofOtherLane(value, distance);
    return value;
}

DEVICE float subgroupFloatSum(float value, LOCAL int* scratch) {
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2)
        value += as_float(ofOtherLane(as_int(value), distance));
    return value;
}
#else
DEVICE int subgroupSumUpTo(int value, int lastLane, LOCAL int* scratch) {
    scratch[threadIndex()] = value;
    syncGroup();
    int sum = 0;
    UNROLL
    for (int lane = 0; lane < 32; ++lane)
        sum += lane <= lastLane ? scratch[(threadIndex() & ~31) + lane] : 0;
    syncGroup();
    return sum;
}

DEVICE int subgroupInclusiveSum(int value, LOCAL int* scratch) {
    return subgroupSumUpTo(value, threadIndex() % 32, scratch);
}
DEVICE int subgroupSum(int value, LOCAL int* scratch) { return subgroupSumUpTo(value, 31, scratch); }

DEVICE float subgroupFloatSum(float value, LOCAL int* scratch) {
    scratch[threadIndex()] = as_int(value);
    syncGroup();
    float sum = 0.0f;
    UNROLL
    for (int lane = 0; lane < 32; ++lane)
        sum += as_float(scratch[(threadIndex() & ~31) + lane]);
    syncGroup();
    return sum;
}
#endif

DEVICE void syncSubgroups(void) { syncGroup(); }

// Subnormals are optional here, so the product is rounded by adding 2^23.
#define FIXED_FIRST_EXPONENT 0.0f
#define FIXED_SECOND_SCALE 1.0f
DEVICE uint fixedPoint(float a, float b) { return as_uint(fma(a, b, 0x1p23f)) - 0x4B000000U; }

#define opaque(value) (value)
#define opaqueGlobal(pointer) (pointer)
DEVICE uint localAddress(LOCAL const uint* array) { return 0; }
DEVICE void addAtAddress(LOCAL uint* array, uint address, uint value) {
    atomic_add((LOCAL uint*)((LOCAL uchar*)array + address), value);
}
DEVICE void streamQuad(GLOBAL float4* to, float4 quad) { *to = quad; }
DEVICE void rejoinSubgroup(void) {}

DEVICE uint dotOfBytes(uint a, uint b) { return addDotOfBytes(a, b, 0); }
