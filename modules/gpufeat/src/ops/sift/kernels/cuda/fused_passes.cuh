#pragma once

// The row pass, the column pass and the search for extrema over one level of a fused tile.

#include "ops/sift/kernels/blur_task.cl"
#include "ops/sift/kernels/cuda/fused_taps.cuh"
#include "ops/sift/kernels/cuda/fused_tile.cuh"

template <int slot, int radius = usualRadii[slot]>
struct UsualTaps {
    const UsualWeights& weights;

    DEVICE void alongRow(const float* first, float* sums) const {
        sumKnownRow(radius, weights.of[slot], first - marginFor(radius), sums);
    }
    DEVICE void downColumns(const float* first, float2* sums) const {
        sumKnownColumns(radius, weights.of[slot], first, FUSED_SUMS_PITCH, sums);
    }
};

struct AnyTaps {
    const BlurPass& pass;

    DEVICE void alongRow(const float* first, float* sums) const {
        sumAnyRow(&pass, first - pass.margin, sums);
    }
    DEVICE void downColumns(const float* first, float2* sums) const {
        sumAnyColumns(&pass, first, FUSED_SUMS_PITCH, sums);
    }
};

template <class Use>
DEVICE void withTaps(const BlurPass& pass, const UsualWeights& weights, Use use) {
    switch (pass.usualSlot) {
    case 0:
        return use(UsualTaps<0>{weights});
    case 1:
        return use(UsualTaps<1>{weights});
    case 2:
        return use(UsualTaps<2>{weights});
    case 3:
        return use(UsualTaps<3>{weights});
    case 4:
        return use(UsualTaps<4>{weights});
    case 5:
        return use(UsualTaps<5>{weights});
    default:
        return use(AnyTaps{pass});
    }
}

// `level` and `rowSums` are indexed by a pixel's place in the level.

template <class AnyRadius>
DEVICE void sumRows(const AnyRadius& taps, const BlurPass& pass, const LevelWork& work, const float* level,
                    float* rowSums) {
    const Items runs = work.runs;
    const int top = work.area.top - pass.radius;
    const int left = work.area.left & ~3;
    const int height = pass.height;
    UNROLL_BY(1)
    for (int item = threadIndex(); item < runs.count; item += fusedWorkers) {
        const auto [row, run] = runs.at(item);
        const int x = left + run * BLUR_RUN;
        const int y = top + row;
        float sums[BLUR_RUN];
        taps.alongRow(level + (mirrored(y, 0, height) * FUSED_LEVEL_PITCH + x), sums);
        storeRun(sums, rowSums + (y * FUSED_SUMS_PITCH + x));
    }
}

/// Two differences as fp16 numbers, which keeps their order but for a few new ties. The factor is just below
/// 128, so only those that are above a whole number reach 128 times that number.
DEVICE uint shortened(float low, float high) {
    constexpr float factor = 0x1.fffffep6f;
    uint pair;
    asm("cvt.rz.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high * factor), "f"(low * factor));
    return pair;
}

template <class AnyRadius>
DEVICE void sumColumns(const AnyRadius& taps, const BlurPass& pass, const LevelWork& work, Area tile,
                       const float* rowSums, float* level, uint* differences, float* space) {
    const Items pairs = work.pairs;
    const int left = work.area.left;
    const int top = work.area.top & -BLOCK_ROWS;
    const bool isSearched = pass.firstMark >= 0;
    const bool isSampled = pass.sampling > 0;
    differences -= tile.top * (FUSED_TILE_WIDTH / 2) + tile.left / 2;
    UNROLL_BY(1)
    for (int item = threadIndex(); item < pairs.count; item += fusedWorkers) {
        const auto [pair, block] = pairs.at(item);
        const int x = left + 2 * pair;
        const int y = top + block * BLOCK_ROWS;
        float2 sums[BLOCK_ROWS];
        taps.downColumns(rowSums + (y * FUSED_SUMS_PITCH + x), sums);
        auto* pixels = reinterpret_cast<float2*>(level + (y * FUSED_LEVEL_PITCH + x));
        if ((isSampled || isSearched) && x >= tile.left && x < tile.right && y >= tile.top &&
            y < tile.bottom) {
            if (isSampled) {
                float column[BLOCK_ROWS];
                UNROLL
                for (int i = 0; i < BLOCK_ROWS; ++i)
                    column[i] = sums[i].x;
                storeSamples(space, &pass, x, y, column, BLOCK_ROWS);
            }
            if (isSearched) {
                float2 before[BLOCK_ROWS];
                UNROLL
                for (int i = 0; i < BLOCK_ROWS; ++i)
                    before[i] = pixels[i * FUSED_LEVEL_PITCH / 2];
                UNROLL
                for (int i = 0; i < BLOCK_ROWS; ++i)
                    differences[(y + i) * (FUSED_TILE_WIDTH / 2) + (x >> 1)] =
                        shortened(sums[i].x - before[i].x, sums[i].y - before[i].y);
            }
        }
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i)
            pixels[i * FUSED_LEVEL_PITCH / 2] = sums[i];
    }
}

DEVICE uint equalFp16(uint a, uint b) {
    asm("set.eq.u32.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

DEVICE uint fp16Reaching(uint values, uint threshold) {
    asm("abs.f16x2 %0, %0; set.ge.u32.f16x2 %0, %0, %1;" : "+r"(values) : "r"(threshold));
    return values;
}

/// Marks a run of two columns at a time. Taken as signed numbers, the largest bits are the highest positive
/// number's, and as unsigned ones the lowest negative number's. The last threads go first, as they have the
/// least other work.
DEVICE void markExtrema(const BlurPass& pass, const FusedTask& task, const uint* differences, float threshold,
                        ushort* marks, ushort* settled) {
    constexpr int pitch = FUSED_TILE_WIDTH / 2;
    const Items words = task.markWords;
    const uint thresholds = max(shortened(threshold, threshold), 0x10001U);
    UNROLL_BY(1)
    for (int item = fusedWorkers - 1 - threadIndex(); item < words.count; item += fusedWorkers) {
        const auto [word, run] = words.at(item);
        const uint* centre = differences + (run * BLUR_RUN * pitch + word);
        const uint* left = word > 0 ? centre - 1 : centre;
        const uint* right = word + 1 < words.lineLength ? centre + 1 : centre;
        const int above = run > 0 ? -pitch : 0;
        const int below = (item + words.lineLength < words.count ? BLUR_RUN : BLUR_RUN - 1) * pitch;
        uint values[BLUR_RUN + 2];
        uint highest[BLUR_RUN + 2];
        uint lowest[BLUR_RUN + 2];
        UNROLL
        for (int i = 0; i < BLUR_RUN + 2; ++i) {
            const int row = i == 0 ? above : i <= BLUR_RUN ? (i - 1) * pitch : below;
            values[i] = centre[row];
            const uint before = bytesAcross(left[row], values[i], 2);
            const uint after = bytesAcross(values[i], right[row], 2);
            highest[i] = __vimax3_s16x2(before, values[i], after);
            lowest[i] = __vimax3_u16x2(before, values[i], after);
        }
        uint bits = 0;
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i) {
            const uint value = values[i + 1];
            const uint extreme =
                equalFp16(value, __vimax3_s16x2(highest[i], highest[i + 1], highest[i + 2])) |
                equalFp16(value, __vimax3_u16x2(lowest[i], lowest[i + 1], lowest[i + 2]));
            bits |= opaque(extreme & fp16Reaching(value, thresholds)) & 0x10001U << i;
        }
        const int x = task.tile.left + 2 * word;
        const int y = task.tile.top + run * BLUR_RUN;
        const int mark = markAt(&pass, x, y);
        *reinterpret_cast<uint*>(marks + mark) =
            bits & (searchedRows(&pass, x, y) | searchedRows(&pass, x + 1, y) << 16);
        *reinterpret_cast<uint*>(settled + mark) = 0;
    }
}
