#pragma once

// A tile of blurFusedLevels in local memory, and how its source gets there.

#include "ops/sift/kernels/blur_source.cl"
#include "ops/sift/kernels/fused_levels.h"

constexpr int fusedWorkers = 512; // 640 and 960 were slower
constexpr int storingWarps = 3;   // a warp takes 60 cycles to start each row's copy

/// Named barriers, so that the helping warps take part only where they have to.
enum FusedBarrier {
    amongWorkers = 1,
    tileIsReady, // these two with the warp that prepares
    nextIsWanted,
    levelIsMade, // and these with those that store
    levelIsRead,
};

template <FusedBarrier barrier>
constexpr int threadsAt = fusedWorkers +
                          32 * (barrier >= levelIsMade ? storingWarps : barrier >= tileIsReady);

template <FusedBarrier barrier>
DEVICE void waitAt() {
    // `bar.sync` promises that all who wait do so at one instruction, and spares a test for divergence.
    if constexpr (barrier == tileIsReady || barrier == levelIsMade)
        asm volatile("barrier.sync %0, %1;" : : "n"(int{barrier}), "n"(threadsAt<barrier>) : "memory");
    else
        asm volatile("bar.sync %0, %1;" : : "n"(int{barrier}), "n"(threadsAt<barrier>) : "memory");
}

template <FusedBarrier barrier>
DEVICE void passBy() {
    asm volatile("bar.arrive %0, %1;" : : "n"(int{barrier}), "n"(threadsAt<barrier>) : "memory");
}

/// Items of work that are numbered line by line.
struct alignas(16) Items {
    int count;
    int lineLength;
    int reciprocal;

    DEVICE static Items of(int lineLength, int lines) {
        return {lineLength * lines, lineLength, static_cast<int>((1U << 20) / lineLength + 1)};
    }
    /// The place in its line, and the line.
    DEVICE int2 at(int item) const {
        const int line = item * reciprocal >> 20;
        return {item - line * lineLength, line};
    }
};

/// Pixels of a level.
struct alignas(16) Area {
    int left;
    int top;
    int right;
    int bottom;

    DEVICE Area widened(int columns, int rows, const BlurPass& pass) const {
        return {max(left - columns, 0), max(top - rows, 0), min(right + columns, pass.width),
                min(bottom + rows, pass.height)};
    }
};

/// What one level of a tile computes: the tile, and the halo that later levels read.
struct LevelWork {
    Area area;
    Area source;
    Items runs;  // of the row pass, by column
    Items pairs; // of the column pass, by block
};

struct FusedTask {
    alignas(16) BlurPass passes[MOST_FUSED_LEVELS];
    LevelWork levels[MOST_FUSED_LEVELS];
    Area tile;
    Items markWords;
    uint* tilesDone; // of its row: two counts, for the last level and for its samples
    int image;
    int levelCount;    // 0 when no tile is left
    int nextIsTakenAt; // the start of this level
    int origin;        // where pixel (0, 0) would be in its buffer
};

struct FusedMemory {
    // One holds a level and one its row sums. They swap after each tile, whose last level is still being
    // stored.
    float buffers[2][FUSED_SUMS_ROWS * FUSED_SUMS_PITCH];
    uint differences[FUSED_TILE_HEIGHT * FUSED_TILE_WIDTH / 2];
    FusedTask tasks[2];
};
static_assert(FUSED_LEVEL_ROWS * FUSED_LEVEL_PITCH <= FUSED_SUMS_ROWS * FUSED_SUMS_PITCH);
static_assert(sizeof(FusedMemory) <= FUSED_LOCAL_BYTES && sizeof(BlurPass) % 16 == 0);

// A loading thread has one quad of every few rows.
constexpr int loadedQuads = FUSED_LEVEL_PITCH / 4;
constexpr int loadedRows = fusedWorkers / loadedQuads;

DEVICE void loadLevel(const float* source, int pitch, Area area, float* level) {
    const int x = (area.left & ~3) + threadIndex() % loadedQuads * 4;
    const int y = area.top + threadIndex() / loadedQuads;
    if (x >= area.right || threadIndex() >= loadedRows * loadedQuads)
        return;
    const float* from = opaqueGlobal(source + (y * pitch + x));
    float* to = level + (y * FUSED_LEVEL_PITCH + x);
    const int step = opaque(loadedRows * pitch);
    const int rows = area.bottom - y;
    UNROLL
    for (int row = 0; row < FUSED_LEVEL_ROWS; row += loadedRows, from = opaqueGlobal(from + step))
        if (row < rows)
            copyQuad(to + row * FUSED_LEVEL_PITCH, from);
    finishCopies();
}

/// Enlarges the image, exactly. A thread takes a quad of some consecutive rows of it, and fills the rows
/// between each and the next.
DEVICE void loadImage(const uchar* image, const BlurPass& pass, Area area, float* level) {
    constexpr int together = (FUSED_LEVEL_ROWS / 2 + loadedRows) / loadedRows;
    const int x = (area.left & ~3) + threadIndex() % loadedQuads * 4;
    const int part = threadIndex() / loadedQuads;
    if (x >= area.right || part >= loadedRows)
        return;
    uint across[4];
    const int firstByte = enlargedQuad(&pass, x, across);
    const bool hasNext = hasNextWord(&pass, firstByte);
    image = opaqueGlobal(image + (firstByte & ~3));
    const int shift = pass.enlargement;
    const int halfPixel = pass.halfPixel;
    const int pitch = pass.sourcePitch;
    const int lastRow = pass.sourceHeight - 1;
    const float step = as_float(as_uint(1.0f) - (shift << 23));
    UNROLL_BY(1)
    for (int row = ((area.top - halfPixel) >> shift) + part * together;
         (row << shift) + halfPixel < area.bottom; row += loadedRows * together) {
        // The sums, in eighths, land in the last bits of a float.
        constexpr float bias = 0x1p20f;
        float pixels[together + 1][4];
        UNROLL
        for (int i = 0; i <= together; ++i) {
            const uint bytes = fourBytes(image + static_cast<uint>(clamp(row + i, 0, lastRow) * pitch),
                                         firstByte & 3, hasNext);
            UNROLL
            for (int k = 0; k < 4; ++k)
                pixels[i][k] = as_float(addDotOfBytes(bytes, across[k], as_uint(bias))) - bias;
        }
        int y = (row << shift) + halfPixel;
        UNROLL_BY(1)
        for (float weight = 0.25f * halfPixel; weight < 1; weight += step, ++y) {
            UNROLL
            for (int i = 0; i < together; ++i) {
                const auto at = [&](int k) {
                    return fma(pixels[i + 1][k] - pixels[i][k], weight, pixels[i][k]);
                };
                const int target = y + (i << shift);
                if (target >= area.top && target < area.bottom)
                    reinterpret_cast<float4*>(level + x)[target * loadedQuads] =
                        make_float4(at(0), at(1), at(2), at(3));
            }
        }
    }
}

/// Fills the columns beyond the level's sides that a blur reads. Blurring mirrored columns instead would
/// add the taps in the opposite order.
DEVICE void mirrorSides(const BlurPass& pass, const LevelWork& work, float* level) {
    const int reach = evenRadius(pass.radius);
    const int before = max(reach - work.area.left, 0);
    const int count = before + max(work.area.right + reach - pass.width, 0);
    if (count == 0)
        return;
    const int width = pass.width;
    const Area source = work.source;
    UNROLL_BY(1)
    for (int i = threadIndex() % 32; i < count; i += 32) {
        const int x = i < before ? -1 - i : width + i - before;
        const int inside = mirrored(x, 0, width);
        UNROLL_BY(1)
        for (int y = source.top + threadIndex() / 32; y < source.bottom; y += fusedWorkers / 32)
            level[y * FUSED_LEVEL_PITCH + x] = level[y * FUSED_LEVEL_PITCH + inside];
    }
    waitAt<amongWorkers>();
}
