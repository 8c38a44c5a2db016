// Turns the float descriptors of both sides into fp16 and into bytes, for tensor cores, and notes whether
// the bytes are exact. A subgroup takes a block of rows.

#include "ops/matching/kernels/descriptor_sets.cl"
#include "ops/matching/kernels/distances.cl"
#include "primitives/numbers/kernels/rounding.cl"

// Covers products that underflow.
#define UNDERFLOW_SLACK 0x1p-100f
#define LARGEST_SAFE_NORM 0x1p100f

#ifdef HAS_TENSOR_CORES
DEVICE uint fp16PairOf(float low, float high) {
    uint both;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(high), "f"(low));
    return both;
}
#else
/// Rounded to nearest, for a value below 2^15.
DEVICE uint fp16Of(float value) {
    const uint bits = as_uint(value * 0x1p-112f);
    return (bits >> 16 & 0x8000) | ((bits & 0x7FFFFFFF) + 0x1000) >> 13;
}
DEVICE uint fp16PairOf(float low, float high) { return fp16Of(low) | fp16Of(high) << 16; }
#endif

DEVICE uint byteOf(float value) { return roundSmall(value) & 255; }
DEVICE bool isByte(float value) { return value == as_float(ROUNDING_BITS | byteOf(value)) - ROUNDING_BIAS; }

/// A subgroup's rows.
typedef struct {
    GLOBAL const uchar* floats;
    Offset step;
    int count;
} FloatRows;

/// Zeros beyond the rows or their length.
DEVICE float4 quadOf(FloatRows rows, int row, int quad, ReduceParams p) {
    const float4 zeros = {0.0f, 0.0f, 0.0f, 0.0f};
    return row < rows.count && quad < p.quads ? ((GLOBAL const float4*)(rows.floats + row * rows.step))[quad]
                                              : zeros;
}

DEVICE float finiteMedian(float a, float b, float c) {
    const float median = fmax(fmin(a, b), fmin(fmax(a, b), c));
    return fabs(median) < INFINITY ? median : 0.0f;
}

/// Distances do not depend on the origin, but the error of fp16 grows with a row's length. So the origin
/// is moved into the data, to a median of three rows, which one stray row cannot spoil.
DEVICE float4 originOf(FloatRows three, int quad, ReduceParams p) {
    const float4 a = quadOf(three, 0, quad, p);
    const float4 b = quadOf(three, 1, quad, p);
    const float4 c = quadOf(three, 2, quad, p);
    const float4 origin = {finiteMedian(a.x, b.x, c.x), finiteMedian(a.y, b.y, c.y),
                           finiteMedian(a.z, b.z, c.z), finiteMedian(a.w, b.w, c.w)};
    return origin;
}

DEVICE float addSquaredDistance(float sum, float4 a, float4 b) {
    sum = fma(a.y - b.y, a.y - b.y, fma(a.x - b.x, a.x - b.x, sum));
    return fma(a.w - b.w, a.w - b.w, fma(a.z - b.z, a.z - b.z, sum));
}

/// Returns whether this lane's share is all bytes.
DEVICE bool reduceRows(FloatRows rows, FloatRows three, GLOBAL uchar* reduced, Offset firstRow,
                       ReduceParams p, LOCAL int* scratch) {
    const int lane = threadIndex() % 32;
    float norms[REDUCE_BLOCK] = {0};
    UNROLL_BY(1)
    for (int quad = lane; quad < p.quads; quad += 32) {
        const float4 origin = originOf(three, quad, p);
        UNROLL
        for (int row = 0; row < REDUCE_BLOCK; ++row)
            norms[row] = addSquaredDistance(norms[row], quadOf(rows, row, quad, p), origin);
    }

    float inverseScales[REDUCE_BLOCK];
    UNROLL
    for (int row = 0; row < REDUCE_BLOCK; ++row) {
        const float norm = subgroupFloatSum(norms[row], scratch);
        // The scale brings the row's length to about 2^13, where no fp16 overflows and few lose bits.
        const int exponent = max(((int)(as_uint(norm) >> 23 & 255) - 127) / 2, -50) - 13;
        // An unsafe row has no lower bound on its distances, so they are all computed exactly.
        const bool isSafe = norm < LARGEST_SAFE_NORM;
        inverseScales[row] = isSafe ? as_float((127 - exponent) << 23) : 0.0f;
        const RowTerms terms = {isSafe ? norm * (1 - errorShareOfFp16(p.quads)) - UNDERFLOW_SLACK : -INFINITY,
                                isSafe ? as_float((127 + exponent) << 23) : 0.0f};
        if (lane == 0 && row < rows.count)
            ((GLOBAL RowTerms*)(reduced + p.reduced.terms))[firstRow + row] = terms;
    }

    const int paddedQuads = 4 * p.reduced.byteQuads;
    bool isWhole = true;
    UNROLL_BY(1)
    for (int quad = lane; quad < paddedQuads; quad += 32) {
        const float4 origin = originOf(three, quad, p);
        float4 values[REDUCE_BLOCK];
        UNROLL
        for (int row = 0; row < REDUCE_BLOCK; ++row)
            values[row] = quadOf(rows, row, quad, p);
        UNROLL
        for (int row = 0; row < REDUCE_BLOCK; ++row) {
            const float4 v = values[row];
            const float by = inverseScales[row];
            const uint2 fp16 = {by > 0 ? fp16PairOf((v.x - origin.x) * by, (v.y - origin.y) * by) : 0,
                                by > 0 ? fp16PairOf((v.z - origin.z) * by, (v.w - origin.w) * by) : 0};
            const Offset place = (firstRow + row) * paddedQuads + quad;
            isWhole &= isByte(v.x) & isByte(v.y) & isByte(v.z) & isByte(v.w);
            if (row < rows.count) {
                ((GLOBAL uint2*)(reduced + p.reduced.fp16))[place] = fp16;
                ((GLOBAL uint*)(reduced + p.reduced.bytes))[place] =
                    byteOf(v.x) | byteOf(v.y) << 8 | byteOf(v.z) << 16 | byteOf(v.w) << 24;
            }
        }
    }
    return isWhole;
}

KERNEL(reduceFloats,
       MATCH_THREADS)(GLOBAL const DescriptorRows* queryRows, GLOBAL const Summaries* querySummaries,
                      GLOBAL const DescriptorRows* trainRows, GLOBAL const Summaries* trainSummaries,
                      GLOBAL ReducedFloats* reduced, ReduceParams p) {
    SHARED int scratch[MATCH_THREADS];
    SHARED uint isWhole;
    if (threadIndex() == 0)
        isWhole = 4 * p.quads <= MAX_BYTE_PRODUCTS;
    syncGroup();
    const int firstCount = summaryOfSet(trainSummaries, p.train, 0).count;
    const FloatRows three = {trainRows + p.train.rows.first, max(firstCount - 1, 0) / 2 * p.train.rows.step,
                             firstCount > 0 ? 3 : 0};

    uint first = groupX() * REDUCE_SUBGROUPS;
    do {
        const uint block = first + threadIndex() / 32;
        const bool isQuery = block < p.queryBlocks;
        const SideLayout side = isQuery ? p.query : p.train;
        const uint inSide = isQuery ? block : block - p.queryBlocks;
        const uint blocksOfSet = (side.capacity + REDUCE_BLOCK - 1) / REDUCE_BLOCK;
        const int set = inSide / blocksOfSet;
        const int row = inSide % blocksOfSet * REDUCE_BLOCK;
        const FloatRows rows = {
            (isQuery ? queryRows : trainRows) + rowOffset(side.rows, set, row), side.rows.step,
            block < p.allBlocks
                ? summaryOfSet(isQuery ? querySummaries : trainSummaries, side, set).count - row
                : 0};
        if (!reduceRows(rows, three, reduced, reducedRowOf(side, set, row), p, scratch))
            atomic_min(&isWhole, 0U);
        first += groupsInX() * REDUCE_SUBGROUPS;
    } while (first < p.allBlocks);
    syncGroup();
    if (threadIndex() == 0)
        ((GLOBAL ReducedHeader*)reduced)->isWholeInGroup[groupX()] = isWhole;
}
