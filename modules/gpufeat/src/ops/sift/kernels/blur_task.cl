#pragma once

// What a group does before and after it blurs its tile.

#include "ops/sift/kernels/mark_extrema.cl"

typedef struct {
    int image;
    int row; // of tiles
    int left;
    int top;
    int height;
    bool hasRun; // whether the thread has pixels of the level
} BlurTask;

DEVICE GLOBAL uint* tilesDoneOf(GLOBAL uint* counters, int image, const BlurParams* p) {
    return counters + (image * p->counterStride + p->firstCounter);
}

/// The group's place in the launch. Groups need not start in order, so those that may wait take tickets.
DEVICE uint takePlace(GLOBAL uint* counters, const BlurParams* p) {
#ifdef GROUPS_CAN_WAIT
    SHARED uint ticket; // earlier launches have taken one for each of their groups
    if (threadIndex() == 0)
        ticket = atomic_inc(tilesDoneOf(counters, 0, p) + p->ticketCounter + 1);
    syncGroup();
    return ticket - p->firstTile * p->imageCount;
#else
    return groupX();
#endif
}

/// Copies the tile's pass to local memory, and waits for the tiles that it reads.
DEVICE BlurTask beginTask(GLOBAL const BlurTile* tiles, GLOBAL const BlurPass* passes, GLOBAL uint* counters,
                          const BlurParams* p, LOCAL BlurPass* pass) {
    const uint place = takePlace(counters, p);
    // Images take turns, so that one's small octaves run beside another's.
    const uint turn = p->imageCount == 1 ? place : place / p->imageCount;
    GLOBAL const BlurTile* tile = tiles + (p->firstTile + turn);
    BlurTask task = {
        (int)(place - turn * p->imageCount), tile->row, tile->left, tile->top, tile->height, false};
    if (threadIndex() < (int)sizeof(BlurPass) / 8)
        ((LOCAL Offset*)pass)[threadIndex()] = ((GLOBAL const Offset*)(passes + tile->pass))[threadIndex()];
    if (threadIndex() >= BLUR_THREADS - 32) {
        const BlurTile awaiting = *tile;
        for (int i = threadIndex() % 32; i < awaiting.awaitedCount; i += 32)
            awaitCount(tilesDoneOf(counters, task.image, p) + awaiting.firstAwaited + i,
                       awaiting.awaitedTiles);
    }
    syncGroup();
    task.hasRun = task.left + runColumn() < pass->width && runTop() < task.height;
    return task;
}

/// `count` is a constant.
DEVICE void storeSamples(GLOBAL float* space, LOCAL const BlurPass* pass, int x, int y, const float* values,
                         int count) {
    const int shift = pass->sampling;
    const int step = 1 << shift;
    if (shift == 0 || x & (step - 1) || x + step > pass->width)
        return;
    const int rows = pass->height - y - step;
    const int pitch = pass->sampledPitch;
    GLOBAL float* samples = opaqueGlobal(space + pass->sampled + ((y >> shift) * pitch + (x >> shift)));
    UNROLL
    for (int i = 0; i < count; i += 2)
        if (!(i & (step - 1)) & (i <= rows))
            samples[(uint)((i >> shift) * pitch)] = values[i];
}

/// Stores the thread's run of `values`, says that the tile is done, and marks its extrema.
DEVICE void finishTask(BlurTask task, LOCAL const BlurPass* pass, float* values, GLOBAL float* space,
                       GLOBAL ushort* marks, GLOBAL ushort* settled, GLOBAL uint* counters,
                       const BlurParams* p, LOCAL float* tile) {
    const int x = task.left + runColumn();
    const int y = task.top + runTop();
    const int pitch = pass->pitch;
    if (task.hasRun && pitch > 0) {
        GLOBAL float* target = opaqueGlobal(space + pass->target + (y * pitch + x));
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i, target = opaqueGlobal(target + pitch))
            *target = values[i];
    }
    if (task.hasRun)
        storeSamples(space, pass, x, y, values, BLUR_RUN);
    const bool isSearched = task.hasRun && pass->firstMark >= 0;
    float before[BLUR_RUN];
    if (isSearched) {
        GLOBAL const float* source = opaqueGlobal(space + pass->source + (y * pitch + x));
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i, source = opaqueGlobal(source + pitch))
            before[i] = *source;
    }
    syncGroup();
    if (threadIndex() == BLUR_THREADS - 1)
        signalCount(tilesDoneOf(counters, task.image, p) + task.row);

    uint rows = 0;
    if (isSearched) {
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i) {
            values[i] -= before[i];
            tile[(runTop() + i) * BLUR_TILE_WIDTH + runColumn()] = values[i];
        }
        rows = extremeInRun(values, p->threshold) & searchedRows(pass, x, y);
    }
    syncGroup();
    if (pass->firstMark >= 0 && x < ((pass->width + 1) & ~1) && runTop() < task.height) {
        const Offset mark = task.image * p->markStride + markAt(pass, x, y);
        marks[mark] = extremeInTile(rows, tile, task.height);
        settled[mark] = 0;
    }
}
