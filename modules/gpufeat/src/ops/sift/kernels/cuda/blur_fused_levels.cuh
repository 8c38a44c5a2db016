#pragma once

// Several Gaussian levels of a tile at once, for sm_90 and later with 227 KiB of local memory. Only the first
// reads global memory, and an octave waits once for the one before. The price is a halo that neighbours
// compute too. A group stays on its multiprocessor and takes tile after tile. Beside its workers, one warp
// prepares the next tile and three store its levels.

#include "ops/sift/kernels/cuda/bulk_stores.cuh"
#include "ops/sift/kernels/cuda/fused_passes.cuh"

DEVICE LevelWork workOf(const BlurPass& pass, Area tile) {
    LevelWork work;
    const Area area = work.area = tile.widened(pass.haloColumns, pass.haloRows, pass);
    work.source = area.widened(evenRadius(pass.radius), pass.radius, pass);
    work.runs = Items::of(area.bottom - area.top + 2 * pass.radius,
                          (area.right - (area.left & ~3) + BLUR_RUN - 1) / BLUR_RUN);
    work.pairs = Items::of((area.right - area.left + 1) / 2,
                           (area.bottom - (area.top & -BLOCK_ROWS) + BLOCK_ROWS - 1) / BLOCK_ROWS);
    return work;
}

DEVICE void prefetchArea(const float* level, int pitch, Area area) {
    UNROLL_BY(1)
    for (int y = area.top + threadIndex() % 32; y < area.bottom; y += 32) {
        UNROLL_BY(1)
        for (int x = area.left & -32; x < area.right; x += 32)
            prefetchLine(level + (y * pitch + x));
    }
}

/// One warp takes the next tile, and waits for those that it reads. They were all taken before it, so the
/// groups need not start together or in order.
DEVICE void prepareTask(const BlurTile* tiles, const BlurPass* passes, uint* counters, const float* spaces,
                        const BlurParams& p, FusedTask& task) {
    const int lane = threadIndex() % 32;
    const uint ticket =
        __shfl_sync(~0U, lane == 0 ? atomic_inc(tilesDoneOf(counters, 0, &p) + p.ticketCounter) : 0, 0);
    const uint turn = p.imageCount == 1 ? ticket : ticket / p.imageCount;
    if (p.firstTile + turn >= p.endTile) {
        task.levelCount = 0;
        return;
    }
    const int image = ticket - turn * p.imageCount;
    const BlurTile tile = tiles[p.firstTile + turn];
    UNROLL_BY(1)
    for (int i = 4 * lane; i < tile.passCount * static_cast<int>(sizeof(BlurPass) / 4); i += 4 * 32)
        copyQuad(reinterpret_cast<float*>(task.passes) + i,
                 reinterpret_cast<const float*>(passes + tile.pass) + i);
    finishCopies();
    syncSubgroups();
    const BlurPass& first = task.passes[0];
    const Area area =
        Area{tile.left, tile.top, tile.left + tile.width, tile.top + tile.height}.widened(0, 0, first);
    uint* tilesDone = tilesDoneOf(counters, image, &p);
    if (lane < tile.passCount)
        task.levels[lane] = workOf(task.passes[lane], area);
    // The next tile of a large level is taken early, so that its source can be prefetched. In a small level
    // that would delay a tile that many others wait for.
    const bool isLarge = first.width * first.height > 3000000;
    if (lane == 0) {
        task.nextIsTakenAt = max(tile.passCount - 1 - isLarge, 0);
        task.tile = area;
        task.markWords = Items::of((area.right - area.left + 1) / 2, tile.height / BLUR_RUN);
        task.tilesDone = tilesDone + 2 * tile.row;
        task.image = image;
        task.levelCount = tile.passCount;
        task.origin = (first.rowsAbove - area.top) * FUSED_LEVEL_PITCH + first.columnsBefore - area.left;
    }
    for (int i = lane; i < tile.awaitedCount; i += 32)
        awaitCount(tilesDone + 2 * (tile.firstAwaited + i) + tile.awaitsSamples,
                   tile.awaitedTiles * (tile.awaitsSamples ? 1 : storingWarps));
    syncSubgroups();
    if (isLarge && !first.readsImage)
        prefetchArea(spaces + image * p.spaceStride + first.source, first.pitch, task.levels[0].source);
}

DEVICE void prepareTasks(const BlurTile* tiles, const BlurPass* passes, uint* counters, const float* spaces,
                         const BlurParams& p, FusedMemory& memory) {
    for (int turn = 0;; turn ^= 1) {
        prepareTask(tiles, passes, counters, spaces, p, memory.tasks[turn]);
        waitAt<tileIsReady>();
        if (memory.tasks[turn].levelCount == 0)
            return;
        waitAt<nextIsWanted>();
    }
}

/// A worker's own stores would hold up its loads from local memory, as a multiprocessor stores slowly.
DEVICE void storeLevels(float* spaces, const BlurParams& p, const FusedMemory& memory) {
    const int warp = (threadIndex() - fusedWorkers) / 32 - 1;
    const int lane = threadIndex() % 32;
    passBy<levelIsRead>();
    for (int turn = 0, i = 0;;) {
        waitAt<levelIsMade>();
        const FusedTask& task = memory.tasks[turn];
        if (task.levelCount == 0)
            return;
        // The next octave waits for these alone, which the workers have stored.
        if (task.passes[i].sampling > 0 && warp == 0 && lane == 0)
            signalCount(task.tilesDone + 1);
        const Area tile = task.tile;
        const int pitch = task.passes[i].pitch;
        float* to = spaces + task.image * p.spaceStride + task.passes[i].target + tile.left;
        const float* from = memory.buffers[turn] + task.origin + tile.left;
        static_assert(FUSED_TILE_HEIGHT <= 32 * storingWarps);
        const int y = tile.top + lane * storingWarps + warp;
        if (pitch > 0 && y < tile.bottom)
            storeInBulk(to + y * pitch, from + y * FUSED_LEVEL_PITCH, (tile.right - tile.left + 3) & ~3);
        uint* tilesDone = task.tilesDone;
        const bool isLast = ++i == task.levelCount;
        awaitBulkReads();
        passBy<levelIsRead>();
        if (isLast) {
            awaitBulkStores();
            syncSubgroups();
            if (lane == 0)
                signalCount(tilesDone);
            turn ^= 1;
            i = 0;
        }
    }
}

DEVICE void blurTile(const uchar* images, float* spaces, ushort* marks, ushort* settled, const BlurParams& p,
                     const UsualWeights& weights, const FusedTask& task, FusedMemory& memory, int turn) {
    float* space = spaces + task.image * p.spaceStride;
    float* level = memory.buffers[turn] + task.origin;
    const BlurPass& first = task.passes[0];
    if (first.readsImage)
        loadImage(images + task.image * p.imageStride, first, task.levels[0].source, level);
    else
        loadLevel(space + first.source, first.pitch, task.levels[0].source, level);
    waitAt<levelIsRead>();
    mirrorSides(first, task.levels[0], level);
    UNROLL_BY(1)
    for (int i = 0; i < task.levelCount; ++i) {
        const BlurPass& pass = task.passes[i];
        const LevelWork& work = task.levels[i];
        const bool isLast = i + 1 == task.levelCount;
        if (i == task.nextIsTakenAt)
            passBy<nextIsWanted>();
        float* rowSums =
            memory.buffers[turn ^ 1] -
            (((work.area.top & -BLOCK_ROWS) - pass.radius) * FUSED_SUMS_PITCH + (work.area.left & ~3));
        withTaps(pass, weights, [&](const auto& taps) {
            sumRows(taps, pass, work, level, rowSums);
            if (i == 0)
                waitAt<amongWorkers>();
            else
                waitAt<levelIsRead>();
            sumColumns(taps, pass, work, task.tile, rowSums, level, memory.differences, space);
        });
        orderBulkCopies();
        waitAt<levelIsMade>();
        if (!isLast)
            mirrorSides(task.passes[i + 1], task.levels[i + 1], level);
        if (pass.firstMark >= 0)
            markExtrema(pass, task, memory.differences, p.threshold, marks + task.image * p.markStride,
                        settled + task.image * p.markStride);
    }
}

constexpr int fusedThreads = fusedWorkers + 32 + 32 * storingWarps;

TUNED_KERNEL(blurFusedLevels, fusedThreads, 1)(const uchar* images, float* spaces, ushort* marks,
                                               ushort* settled, uint* counters, const BlurTile* tiles,
                                               const BlurPass* passes, BlurParams p, UsualWeights weights) {
#if __CUDA_ARCH__ >= 900
    extern __shared__ FusedMemory wideMemory[];
    FusedMemory& memory = wideMemory[0];
    if (threadIndex() < fusedWorkers) {
        for (int turn = 0;; turn ^= 1) {
            const FusedTask& task = memory.tasks[turn];
            waitAt<tileIsReady>();
            if (task.levelCount == 0) {
                waitAt<levelIsRead>(); // so that no barrier is left half reached
                return passBy<levelIsMade>();
            }
            blurTile(images, spaces, marks, settled, p, weights, task, memory, turn);
        }
    }
    if (threadIndex() < fusedWorkers + 32)
        prepareTasks(tiles, passes, counters, spaces, p, memory);
    else
        storeLevels(spaces, p, memory);
#endif
}

template <>
inline constexpr int dynamicLocalBytes<blurFusedLevels> = FUSED_LOCAL_BYTES;
