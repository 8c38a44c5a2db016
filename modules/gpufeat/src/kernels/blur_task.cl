#pragma once

// What a group does before and after it blurs its tile. The differences of Gaussians are never stored: the
// group has one at hand, and marks the pixels that are extrema within it, which leaves refineExtrema about
// one in a hundred to look at.

#include "kernels/blur_tile.cl"

BEGIN_SHARED_TYPES

DEVICE void storeRun(GLOBAL float* space, LOCAL const TileRow* row, int x, int top, const float* values) {
    const int pitch = row->pitch;
    GLOBAL float* target = space + row->target + (top * pitch + x);
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i, target += pitch) {
        target = opaqueGlobal(target);
        *target = values[i];
    }

    const int halvedPitch = row->halvedPitch;
    if (halvedPitch == 0 || x & 1 || x + 1 >= row->width)
        return;
    const int rows = row->height - top;
    GLOBAL float* halved = space + row->halved + ((top >> 1) * halvedPitch + (x >> 1));
    UNROLL
    for (int i = 0; i < BLUR_RUN; i += 2, halved += halvedPitch) {
        halved = opaqueGlobal(halved);
        if (i + 1 < rows)
            *halved = values[i];
    }
}

/// The rows of a run whose difference reaches the threshold and is no less extreme than those next to it.
DEVICE uint extremeInRun(const float* differences, float threshold) {
    uint failed = 0;
    UNROLL
    for (int i = BLUR_RUN - 1; i >= 0; --i) {
        // Each test fails by being negative. Adding 0 turns the -0 of a tie into 0.
        const float value = differences[i];
        const float rise = i > 0 ? fma(value - differences[i - 1], value, 0.0f) : 0.0f;
        const float fall = i + 1 < BLUR_RUN ? fma(-(differences[i + 1] - value), value, 0.0f) : 0.0f;
        failed = failed << 1 | (as_uint(rise) | as_uint(fall) | as_uint(fabs(value) - threshold)) >> 31;
    }
    return ~failed;
}

/// Those of `rows` that are extrema among their neighbours inside the tile.
DEVICE uint extremeInTile(uint rows, LOCAL const float* differences, int tileHeight) {
    const int left = max(runColumn() - 1, 0);
    const int right = min(runColumn() + 1, BLUR_TILE_WIDTH - 1);
    for (uint rest = rows; rest;) {
        const int bit = 31 - clz(rest);
        rest ^= 1U << bit;
        LOCAL const float* middle = differences + (runTop() + bit) * BLUR_TILE_WIDTH;
        LOCAL const float* above = runTop() + bit > 0 ? middle - BLUR_TILE_WIDTH : middle;
        LOCAL const float* below = runTop() + bit + 1 < tileHeight ? middle + BLUR_TILE_WIDTH : middle;
        const float value = middle[runColumn()];
        const float sign = value > 0.0f ? 1.0f : -1.0f;
        const float rival = fmax(fmax(fmax(sign * above[left], sign * above[right]),
                                      fmax(sign * middle[left], sign * middle[right])),
                                 fmax(sign * below[left], sign * below[right]));
        if (rival > fabs(value))
            rows ^= 1U << bit;
    }
    return rows;
}

/// The rows of a run that are clear of the level's border.
DEVICE uint searchedRows(LOCAL const TileRow* row, int x, int top) {
    if (x < EXTREMUM_BORDER || x >= row->width - EXTREMUM_BORDER)
        return 0;
    const int end = clamp(row->height - EXTREMUM_BORDER - top, 0, (int)BLUR_RUN);
    return ((1U << end) - 1) & (~0U << max(EXTREMUM_BORDER - top, 0));
}

typedef struct {
    int image;
    int rowIndex;
    TileArea area;
    int x; // of the thread's run
    int top;
    bool hasRun;
} BlurTask;

DEVICE GLOBAL uint* tilesDone(GLOBAL uint* counters, int image, const BlurParams* p) {
    return counters + image * p->counterStride + p->firstCounter;
}

/// Fetches the group's row, and waits for the tiles that it reads.
DEVICE BlurTask beginTask(GLOBAL const TileTask* tasks, GLOBAL const TileRow* tileRows, GLOBAL uint* counters,
                          const BlurParams* p, LOCAL TileRow* row) {
    // Images take turns, so that one's small octaves run beside another's.
    const uint turn = p->imageCount == 1 ? groupX() : (uint)groupX() / p->imageCount;
    GLOBAL const TileTask* stored = tasks + (p->firstTask + turn);
    BlurTask task;
    task.image = groupX() - turn * p->imageCount;
    task.rowIndex = stored->row;
    task.area.left = stored->left;
    if (threadIndex() < (int)sizeof(TileRow) / 4)
        ((LOCAL uint*)row)[threadIndex()] = ((GLOBAL const uint*)(tileRows + task.rowIndex))[threadIndex()];
    if (threadIndex() >= BLUR_THREADS - 32) {
        const TileTask awaited = *stored;
        for (int i = threadIndex() % 32; i < awaited.awaitedCount; i += 32)
            awaitCount(tilesDone(counters, task.image, p) + awaited.firstAwaited + i, awaited.awaitedTiles);
    }
    syncGroup();

    task.area.top = row->top;
    task.area.width = min((row->width - task.area.left + BLUR_RUN - 1) & -BLUR_RUN, (int)BLUR_TILE_WIDTH);
    task.area.height = min((row->height - row->top + BLUR_RUN - 1) & -BLUR_RUN, row->tileHeight);
    task.x = task.area.left + runColumn();
    task.top = row->top + runTop();
    task.hasRun = task.x < row->width && runTop() < task.area.height;
    return task;
}

/// Stores the thread's run of `values`, says that the tile is done, and marks its extrema.
DEVICE void finishTask(BlurTask task, LOCAL const TileRow* row, float* values, GLOBAL float* space,
                       GLOBAL ushort* marks, GLOBAL ushort* settled, GLOBAL uint* counters,
                       const BlurParams* p, LOCAL float* tile) {
    if (task.hasRun)
        storeRun(space, row, task.x, task.top, values);
    const bool isSearched = task.hasRun && row->firstMark >= 0;
    float before[BLUR_RUN];
    if (isSearched) {
        const int pitch = row->pitch;
        GLOBAL const float* source = space + row->source + (task.top * pitch + task.x);
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i, source += pitch) {
            source = opaqueGlobal(source);
            before[i] = *source;
        }
    }
    syncGroup();
    if (threadIndex() == BLUR_THREADS - 1)
        signalCount(tilesDone(counters, task.image, p) + task.rowIndex);

    uint rows = 0;
    if (isSearched) {
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i) {
            values[i] -= before[i];
            tile[(runTop() + i) * BLUR_TILE_WIDTH + runColumn()] = values[i];
        }
        rows = extremeInRun(values, p->threshold) & searchedRows(row, task.x, task.top);
    }
    syncGroup();
    if (row->firstMark >= 0 && task.x < ((row->width + 1) & ~1) && runTop() < task.area.height) {
        const Offset mark = task.image * p->markStride +
                            (row->firstMark + (int)((uint)task.top / BLUR_RUN) * row->markStride + task.x);
        marks[mark] = extremeInTile(rows, tile, task.area.height);
        settled[mark] = 0;
    }
}

END_SHARED_TYPES
