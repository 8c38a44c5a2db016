#pragma once

// Turns float descriptors into bytes and into halves, and notes whether the bytes are exact. A warp takes a
// row; group (x, y, z) takes a share of set z of side y.

#include "kernels/descriptor_sets.cl"
#include "kernels/tensor_search.h"

#include <cuda_fp16.h>

namespace cv::gpufeat::impl {

#if __CUDA_ARCH__ >= 800

// Rounding both rows to 11 bits moves 2 a.b by at most 2^-10 (|a|^2 + |b|^2). The rest covers every float32
// sum on the way, the exact distance's included, which together stay below 2^-13 of that for 256 elements.
constexpr float halfErrorShare = 1.25F / 1024;
// Covers products that underflow.
constexpr float underflowSlack = 0x1p-100F;
constexpr float largestSafeNorm = 0x1p100F;

DEVICE bool isByte(float value) { return value == __uint2float_rz(__float2uint_rz(value) & 255); }

DEVICE uint bitsOfHalves(float low, float high) {
    const __half2_raw both = __floats2half2_rn(low, high);
    return both.x | uint{both.y} << 16;
}

/// Each lane brings `laneQuads` quads of the row. Returns whether they are all bytes.
template <int laneQuads>
DEVICE bool reduceRow(const float4 (&values)[laneQuads], const ReducedFloats& reduced, Offset row) {
    float norm = 0;
    for (const float4& v : values)
        norm += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    for (int distance = 16; distance > 0; distance /= 2)
        norm += __shfl_xor_sync(~0U, norm, distance);

    // The scale brings the row's length to about 2^13, where no half overflows and few lose bits.
    const int exponent = max((static_cast<int>(as_uint(norm) >> 23) - 127) / 2, -50) - 13;
    const float inverseScale = as_float((127 - exponent) << 23);
    const bool isSafe = norm < largestSafeNorm;
    bool isWhole = true;
    UNROLL
    for (int i = 0; i < laneQuads; ++i) {
        const float4 v = values[i];
        const Offset quad = (row * laneQuads + i) * 32 + threadIndex() % 32;
        isWhole &= isByte(v.x) & isByte(v.y) & isByte(v.z) & isByte(v.w);
        static_cast<uchar4*>(reduced.bytes)[quad] = make_uchar4(__float2uint_rz(v.x), __float2uint_rz(v.y),
                                                                __float2uint_rz(v.z), __float2uint_rz(v.w));
        static_cast<uint2*>(reduced.halves)[quad] =
            isSafe ? uint2{bitsOfHalves(v.x * inverseScale, v.y * inverseScale),
                           bitsOfHalves(v.z * inverseScale, v.w * inverseScale)}
                   : uint2{0, 0};
    }
    // An unsafe row has no lower bound on its distances, so they are all computed exactly.
    if (threadIndex() % 32 == 0)
        static_cast<RowTerms*>(reduced.terms)[row] =
            isSafe ? RowTerms{norm * (1 - halfErrorShare) - underflowSlack, as_float((127 + exponent) << 23)}
                   : RowTerms{-INFINITY, 0};
    return isWhole;
}

template <int length>
DEVICE void reduceFloats(const TensorSide& side, int quads) {
    constexpr int laneQuads = length / 128;
    constexpr int warpRows = REDUCE_ROWS / (MATCH_THREADS / 32);
    const int set = groupZ();
    if (set >= side.setCount || groupX() >= side.reduced.groups)
        return;
    const int count = summaryOfSet(static_cast<const uchar*>(side.summaries), side.layout, set).count;
    bool isWhole = true;
    for (int first = groupX() * REDUCE_ROWS + threadIndex() / 32 * warpRows; first < count;
         first += side.reduced.groups * REDUCE_ROWS) {
        float4 values[warpRows][laneQuads];
        UNROLL
        for (int r = 0; r < warpRows; ++r) {
            const auto* row =
                reinterpret_cast<const float4*>(static_cast<const uchar*>(side.rows) +
                                                rowOffset(side.layout.rows, set, min(first + r, count - 1)));
            UNROLL
            for (int i = 0; i < laneQuads; ++i) {
                const int quad = 32 * i + threadIndex() % 32;
                values[r][i] = quad < quads ? row[quad] : float4{0, 0, 0, 0};
            }
        }
        UNROLL
        for (int r = 0; r < warpRows; ++r)
            if (first + r < count)
                isWhole &=
                    reduceRow(values[r], side.reduced, Offset{1} * set * side.layout.capacity + first + r);
    }
    isWhole = __syncthreads_and(isWhole);
    if (threadIndex() == 0)
        static_cast<int*>(side.reduced.isWhole)[set * side.reduced.groups + groupX()] = isWhole;
}

#else

template <int length>
DEVICE void reduceFloats(const TensorSide& /*side*/, int /*quads*/) {
    __trap(); // Device::hasFastKernels() is false here
}

#endif

KERNEL(reduceFloats128, MATCH_THREADS)(TensorSide query, TensorSide train, int quads) {
    groupY() == 0 ? reduceFloats<128>(query, quads) : reduceFloats<128>(train, quads);
}

KERNEL(reduceFloats256, MATCH_THREADS)(TensorSide query, TensorSide train, int quads) {
    groupY() == 0 ? reduceFloats<256>(query, quads) : reduceFloats<256>(train, quads);
}

} // namespace cv::gpufeat::impl
