#pragma once

// What a group does before and after it blurs its tile. Each team ends with one block of it.

#include "kernels/mark_extrema.cl"

BEGIN_SHARED_TYPES

DEVICE int blockTop(void) { return threadIndex() / 32 * BLOCK_ROWS; }

typedef struct {
    int image;
    int row; // of tiles
    int left;
    int top;
    int height;
    bool hasBlock; // whether the thread has pixels of the level
} BlurTask;

DEVICE GLOBAL uint* tilesDoneOf(GLOBAL uint* counters, int image, const BlurParams* p) {
    return counters + (image * p->counterStride + p->firstCounter);
}

/// Copies the tile's pass to local memory, and waits for the tiles that it reads.
DEVICE BlurTask beginTask(GLOBAL const BlurTile* tiles, GLOBAL const BlurPass* passes, GLOBAL uint* counters,
                          const BlurParams* p, LOCAL BlurPass* pass) {
    // Images take turns, so that one's small octaves run beside another's.
    const uint turn = p->imageCount == 1 ? groupX() : (uint)groupX() / p->imageCount;
    GLOBAL const BlurTile* tile = tiles + (p->firstTile + turn);
    BlurTask task = {
        (int)(groupX() - turn * p->imageCount), tile->row, tile->left, tile->top, tile->height, false};
    if (threadIndex() < (int)sizeof(BlurPass) / 8)
        ((LOCAL Offset*)pass)[threadIndex()] = ((GLOBAL const Offset*)(passes + tile->pass))[threadIndex()];
    if (threadIndex() >= BLUR_THREADS - 32) {
        const BlurTile awaiting = *tile;
        for (int i = threadIndex() % 32; i < awaiting.awaitedCount; i += 32)
            awaitCount(tilesDoneOf(counters, task.image, p) + awaiting.firstAwaited + i,
                       awaiting.awaitedTiles);
    }
    syncGroup();
    task.hasBlock = task.left + pairColumn() < pass->width && blockTop() < task.height;
    return task;
}

DEVICE void storeSamples(GLOBAL float* space, LOCAL const BlurPass* pass, int x, int y,
                         const float2* values) {
    const int shift = pass->sampling;
    const int step = 1 << shift;
    if (shift == 0 || x & (step - 1) || x + step > pass->width)
        return;
    const int rows = pass->height - y - step;
    const int pitch = pass->sampledPitch;
    GLOBAL float* samples = opaqueGlobal(space + pass->sampled + ((y >> shift) * pitch + (x >> shift)));
    UNROLL
    for (int i = 0; i < BLOCK_ROWS; i += 2)
        if (!(i & (step - 1)) && i <= rows)
            samples[(uint)((i >> shift) * pitch)] = values[i].x;
}

/// Stores the thread's `values`, says that the tile is done, and marks its extrema.
DEVICE void finishTask(BlurTask task, LOCAL const BlurPass* pass, float2* values, GLOBAL float* space,
                       GLOBAL ushort* marks, GLOBAL ushort* settled, GLOBAL uint* counters,
                       const BlurParams* p, LOCAL float* tile) {
    const int x = task.left + pairColumn();
    const int y = task.top + blockTop();
    const int pitch = pass->pitch;
    if (task.hasBlock && pitch > 0) {
        GLOBAL float* target = opaqueGlobal(space + pass->target + (y * pitch + x));
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i, target = opaqueGlobal(target + pitch))
            *(GLOBAL float2*)target = values[i];
    }
    if (task.hasBlock)
        storeSamples(space, pass, x, y, values);
    const bool isSearched = task.hasBlock && pass->firstMark >= 0;
    if (isSearched) {
        GLOBAL const float* source = opaqueGlobal(space + pass->source + (y * pitch + x));
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i, source = opaqueGlobal(source + pitch)) {
            const float2 before = *(GLOBAL const float2*)source;
            values[i].x -= before.x;
            values[i].y -= before.y;
        }
    }
    syncGroup();
    if (threadIndex() == BLUR_THREADS - 1)
        signalCount(tilesDoneOf(counters, task.image, p) + task.row);

    LOCAL float* block = tile + blockTop() * BLUR_TILE_WIDTH;
    if (isSearched) {
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i)
            *(LOCAL float2*)(block + pairColumn() + i * BLUR_TILE_WIDTH) = values[i];
    }
    syncGroup();
    if (isSearched) {
        const int above = blockTop() > 0 ? -1 : 0;
        const int below = blockTop() + BLOCK_ROWS < task.height ? BLOCK_ROWS : BLOCK_ROWS - 1;
        const uint bits = extremaInBlock(values, block, above, below, p->threshold);
        storeMarks(pass, x, y, bits, marks + task.image * p->markStride,
                   settled + task.image * p->markStride);
    }
}

END_SHARED_TYPES
