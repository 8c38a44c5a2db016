#pragma once

// A group sums the differences between DIRECT_QUERIES queries and all its train rows, for any norm.

#include "ops/matching/kernels/scan_tiles.cl"

enum {
    THREAD_ROWS = TRAIN_TILE / PART_STRIDE,
    DIRECT_QUADS = (DIRECT_QUERIES + TRAIN_TILE) * CHUNK_STEP, // of local memory
    LOADED_ROWS = MATCH_THREADS / CHUNK_QUADS                  // that the group reads at once
};

typedef struct {
    uint of[THREAD_QUERIES][THREAD_ROWS];
} DirectSums;

/// For the thread's first `rows` train rows.
DEVICE void addQuads(int metric, DirectSums* sums, LOCAL const uint4* queries, LOCAL const uint4* trains,
                     int rows) {
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i) {
        UNROLL
        for (int j = 0; j < rows; ++j)
            sums->of[i][j] = addQuad(metric, sums->of[i][j], queries[i * CHUNK_STEP],
                                     trains[j * PART_STRIDE * CHUNK_STEP]);
    }
}

DEVICE void addChunkAs(int metric, DirectSums* sums, LOCAL const uint4* queries, LOCAL const uint4* trains,
                       int quads, int rows) {
    UNROLL_BY(1)
    for (int quad = 0; quad < quads; ++quad)
        addQuads(metric, sums, queries + quad, trains + quad, rows);
}

DEVICE void addChunk(int metric, bool isAlone, DirectSums* sums, LOCAL const uint4* queries,
                     LOCAL const uint4* trains, int quads, int rowsLeft) {
    if (isAlone) {
        UNROLL_BY(2)
        for (int quad = 0; quad < quads; ++quad)
            addQuads(metric, sums, queries + quad, trains + quad, THREAD_ROWS);
    } else if (metric == METRIC_FLOATS_L2 && rowsLeft <= TRAIN_TILE / 2) {
        addChunkAs(METRIC_FLOATS_L2, sums, queries, trains, quads, THREAD_ROWS / 2);
    } else {
#define ADD_CHUNK(constant) addChunkAs(constant, sums, queries, trains, quads, THREAD_ROWS)
        FOR_METRIC(metric, ADD_CHUNK);
#undef ADD_CHUNK
    }
}

/// A thread's share of a chunk of both tiles, on its way to local memory.
typedef struct {
    uint4 ofQueries[DIRECT_QUERIES / LOADED_ROWS];
    uint4 ofTrains[TRAIN_TILE / LOADED_ROWS];
} ChunkShare;

DEVICE void fetchChunk(ChunkShare* share, RowSets sets, int tile, int firstQuad) {
    const int quad = min(firstQuad + threadIndex() % CHUNK_QUADS, sets.quads - 1);
    const int row = threadIndex() / CHUNK_QUADS;
    if (tile >= sets.train.end)
        return;
    UNROLL
    for (int i = 0; i < DIRECT_QUERIES / LOADED_ROWS; ++i)
        share->ofQueries[i] = quadsOfRow(sets.query, sets.query.begin + i * LOADED_ROWS + row)[quad];
    UNROLL
    for (int i = 0; i < TRAIN_TILE / LOADED_ROWS; ++i)
        share->ofTrains[i] = quadsOfRow(sets.train, tile + i * LOADED_ROWS + row)[quad];
}

DEVICE void storeChunk(const ChunkShare* share, LOCAL uint4* memory) {
    LOCAL uint4* own = memory + threadIndex() / CHUNK_QUADS * CHUNK_STEP + threadIndex() % CHUNK_QUADS;
    UNROLL
    for (int i = 0; i < DIRECT_QUERIES / LOADED_ROWS; ++i)
        own[i * LOADED_ROWS * CHUNK_STEP] = share->ofQueries[i];
    UNROLL
    for (int i = 0; i < TRAIN_TILE / LOADED_ROWS; ++i)
        own[(DIRECT_QUERIES + i * LOADED_ROWS) * CHUNK_STEP] = share->ofTrains[i];
}

DEVICE void rankSums(int metric, int finish, bool takesRoots, const DirectSums* sums, uint allowed,
                     ThreadPairs own, TwoNearest* nearest) {
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i) {
        UNROLL
        for (int j = 0; j < THREAD_ROWS; ++j) {
            const float value = valueOfSum(metric, finish, sums->of[i][j]);
            const float ranked = takesRoots ? sqrtRounded(value) : value;
            nearest[i] =
                withLaterRow(nearest[i], allowed >> (8 * i + j) & 1 ? ranked : INFINITY, trainRowOf(own, j));
        }
    }
}

/// Leaves PART_STRIDE TwoNearest for each query in `memory`, two for each part. Without `takesRoots` they are
/// ranked by their distances before any root. `isAlone` is a constant: a group that has a compute unit to
/// itself spends registers on reading ahead, since no other group works while it waits.
DEVICE void sumDirectly(int metric, bool takesRoots, bool isAlone, RowSets sets, ScanParams p,
                        LOCAL uint4* memory) {
    LOCAL uint4* trains = memory + DIRECT_QUERIES * CHUNK_STEP;
    // Neighbouring threads share their train rows, which halves the time to read those.
    const int lane = threadIndex() % 32 / 2;
    const int firstOwn = (threadIndex() / 32 * 2 + threadIndex() % 2) * THREAD_QUERIES;
    TwoNearest nearest[THREAD_QUERIES];
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        nearest[i] = noNeighbours();

    ChunkShare next;
    if (isAlone)
        fetchChunk(&next, sets, sets.train.begin, 0);
    for (int tile = sets.train.begin; tile < sets.train.end; tile += TRAIN_TILE) {
        const ThreadPairs own = {sets.query.begin + firstOwn, 1, tile + lane, 2, THREAD_ROWS};
        const uint allowed = own.firstQuery < sets.query.end ? allowedPairs(sets, own, p) : 0;
        DirectSums sums = {{{0}}};
        for (int firstQuad = 0; firstQuad < sets.quads; firstQuad += CHUNK_QUADS) {
            if (isAlone) {
                storeChunk(&next, memory);
                const bool isLast = firstQuad + CHUNK_QUADS >= sets.quads;
                fetchChunk(&next, sets, isLast ? tile + TRAIN_TILE : tile,
                           isLast ? 0 : firstQuad + CHUNK_QUADS);
            } else {
                if (sets.quads > CHUNK_QUADS || tile == sets.train.begin)
                    loadChunk(memory, DIRECT_QUERIES, sets.query, sets.query.begin, firstQuad, sets.quads);
                loadChunk(trains, TRAIN_TILE, sets.train, tile, firstQuad, sets.quads);
            }
            syncGroup();
            addChunk(metric, isAlone, &sums, memory + firstOwn * CHUNK_STEP, trains + lane * CHUNK_STEP,
                     allowed ? min(sets.quads - firstQuad, (int)CHUNK_QUADS) : 0, sets.train.end - tile);
            syncGroup();
        }
        if (allowed && takesRoots)
            rankSums(metric, p.finish, true, &sums, allowed, own, nearest);
        else if (allowed)
            rankSums(metric, p.finish, false, &sums, allowed, own, nearest);
    }

    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        ((LOCAL TwoNearest*)memory)[(firstOwn + i) * PART_STRIDE + lane] = nearest[i];
    syncGroup();
}

/// From what sumDirectly() left for the group's query with that number.
DEVICE TwoNearest nearestOfAllLanes(LOCAL const uint4* memory, int query) {
    TwoNearest nearest = noNeighbours();
    // Each query starts at another lane, and so in another memory bank.
    UNROLL_BY(4)
    for (int lane = 0; lane < PART_STRIDE; ++lane)
        nearest = nearestOfBoth(
            nearest, ((LOCAL const TwoNearest*)memory)[query * PART_STRIDE + (query + lane) % PART_STRIDE]);
    return nearest;
}
