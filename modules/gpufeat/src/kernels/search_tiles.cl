#pragma once

// A group compares its queries with its share of the train rows, a tile at a time.

#include "kernels/distances.cl"
#include "kernels/ranks.cl"

BEGIN_SHARED_TYPES

/// The rows of one side that a group has to compare.
typedef struct {
    GLOBAL const uchar* rows; // these two start at the set's row 0
    GLOBAL const uchar* points;
    Offset step;
    int set;
    int begin;
    int end;
} SearchRange;

typedef struct {
    SearchRange query;
    SearchRange train;
    GLOBAL const uchar* mask;
    GLOBAL uchar* indices;
    GLOBAL uchar* distances;
} Search;

DEVICE SearchRange wholeSet(GLOBAL const uchar* rows, GLOBAL const uchar* summaries,
                            GLOBAL const uchar* points, GLOBAL const int* pairs, SideLayout side) {
    SearchRange range;
    range.set = setOfPair(pairs, side, groupZ());
    range.rows = rows + rowOffset(side.rows, range.set, 0);
    range.points =
        points ? points + rowOffset(side.points, side.pointsByPair ? groupZ() : range.set, 0) : points;
    range.step = side.rows.step;
    range.begin = 0;
    range.end = summaryOfSet(summaries, side, range.set).count;
    return range;
}

/// Narrows whole sets down to this group's share. One that has no queries gets no train rows either.
DEVICE Search shareOfGroup(Search search, int tileQueries, SearchParams p) {
    search.query.begin = p.firstQuery + groupX() * tileQueries;
    search.query.end = min(search.query.end, search.query.begin + tileQueries);
    const int tiles = (search.train.end + SEARCH_TILE - 1) / SEARCH_TILE;
    const int splitRows = (tiles + p.splits - 1) / p.splits * SEARCH_TILE;
    search.train.begin = groupY() * splitRows;
    search.train.end =
        search.query.begin < search.query.end ? min(search.train.end, search.train.begin + splitRows) : 0;
    return search;
}

DEVICE NeighbourRow resultRow(Search search, int query, SearchParams p) {
    return neighbourRow(search.indices, search.distances, p.found, groupZ() * p.splits + groupY(), query);
}

/// Past the range's end it repeats the last row.
DEVICE GLOBAL const uint4* quadsOfRow(SearchRange range, int row) {
    return (GLOBAL const uint4*)(range.rows + min(row, range.end - 1) * range.step);
}

DEVICE bool isAllowed(Search search, int query, int train, SearchParams p) {
    if (search.mask && !search.mask[p.mask + query * p.query.maskStride + train * p.train.maskStride])
        return false;
    if (!search.query.points)
        return true;
    GLOBAL const float* a = (GLOBAL const float*)(search.query.points + query * p.query.points.step);
    GLOBAL const float* b = (GLOBAL const float*)(search.train.points + train * p.train.points.step);
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) <= p.squaredRadius;
}

enum {
    THREAD_ROWS = SEARCH_TILE / QUERY_LANES, // a thread compares so many queries with so many train rows
    THREAD_PAIRS = THREAD_ROWS * THREAD_ROWS,
    CHUNK_QUADS = 8,
    CHUNK_STEP = CHUNK_QUADS + 1,
    CHUNK_SIZE = SEARCH_TILE * CHUNK_STEP,
    SEARCH_LOCAL_QUADS = 2 * CHUNK_SIZE
};

typedef struct {
    uint of[THREAD_ROWS][THREAD_ROWS]; // by query, then train row
} TileSums;

DEVICE void loadChunk(LOCAL uint4* chunk, SearchRange range, int firstRow, int firstQuad, int quads) {
    const int quad = threadIndex() % CHUNK_QUADS;
    UNROLL
    for (int top = 0; top < SEARCH_TILE; top += MATCH_THREADS / CHUNK_QUADS) {
        const int row = top + threadIndex() / CHUNK_QUADS;
        if (quad < quads)
            chunk[row * CHUNK_STEP + quad] = quadsOfRow(range, firstRow + row)[firstQuad + quad];
    }
}

DEVICE void addChunkAs(int metric, TileSums* sums, LOCAL const uint4* queries, LOCAL const uint4* trains,
                       int quads) {
    UNROLL_BY(1)
    for (int quad = 0; quad < quads; ++quad) {
        UNROLL
        for (int i = 0; i < THREAD_ROWS; ++i) {
            UNROLL
            for (int j = 0; j < THREAD_ROWS; ++j)
                sums->of[i][j] = addQuad(metric, sums->of[i][j], queries[i * CHUNK_STEP + quad],
                                         trains[j * QUERY_LANES * CHUNK_STEP + quad]);
        }
    }
}

/// Gives each metric a loop of its own.
DEVICE void addChunk(int metric, TileSums* sums, LOCAL const uint4* queries, LOCAL const uint4* trains,
                     int quads) {
    if (metric == METRIC_BITS)
        addChunkAs(METRIC_BITS, sums, queries, trains, quads);
    else if (metric == METRIC_BYTES_L1)
        addChunkAs(METRIC_BYTES_L1, sums, queries, trains, quads);
    else if (metric == METRIC_BYTES_L2)
        addChunkAs(METRIC_BYTES_L2, sums, queries, trains, quads);
    else if (metric == METRIC_FLOATS_L1)
        addChunkAs(METRIC_FLOATS_L1, sums, queries, trains, quads);
    else
        addChunkAs(METRIC_FLOATS_L2, sums, queries, trains, quads);
}

/// Which of a thread's pairs exist and may match, as bit THREAD_ROWS * i + j for query i and train row j.
DEVICE uint allowedPairs(Search search, int firstQuery, int firstTrain, SearchParams p) {
    const int queries = clamp(search.query.end - firstQuery, 0, (int)THREAD_ROWS);
    const int trains =
        clamp((search.train.end - firstTrain + QUERY_LANES - 1) / QUERY_LANES, 0, (int)THREAD_ROWS);
    if (!search.mask && !search.query.points)
        return (0x1111U >> THREAD_ROWS * (THREAD_ROWS - queries)) * ((1U << trains) - 1);
    uint allowed = 0;
    UNROLL_BY(1)
    for (int i = 0; i < queries; ++i) {
        UNROLL
        for (int j = 0; j < THREAD_ROWS; ++j)
            if (j < trains && isAllowed(search, firstQuery + i, firstTrain + j * QUERY_LANES, p))
                allowed |= 1U << (THREAD_ROWS * i + j);
    }
    return allowed;
}

/// A pair that is not allowed is infinitely far.
DEVICE void finishDistances(const TileSums* sums, uint allowed, SearchParams p, float* distances) {
    UNROLL
    for (int pair = 0; pair < THREAD_PAIRS; ++pair)
        distances[pair] = valueOfSum(p.metric, p.finish, sums->of[pair / THREAD_ROWS][pair % THREAD_ROWS]);
    if (p.finish == FINISH_ROOT && allowed) {
        UNROLL
        for (int pair = 0; pair < THREAD_PAIRS; ++pair)
            distances[pair] = sqrtRounded(distances[pair]);
    }
    UNROLL
    for (int pair = 0; pair < THREAD_PAIRS; ++pair)
        distances[pair] = allowed >> pair & 1 ? distances[pair] : INFINITY;
}

DEVICE void storeDistances(Search search, int firstQuery, int firstTrain, const float* distances,
                           SearchParams p) {
    UNROLL
    for (int pair = 0; pair < THREAD_PAIRS; ++pair) {
        const int query = firstQuery + pair / THREAD_ROWS;
        const int train = firstTrain + pair % THREAD_ROWS * QUERY_LANES;
        if (query < search.query.end && train < search.train.end)
            resultRow(search, query - p.firstQuery, p).distances[train] = distances[pair];
    }
}

/// Stores each query's two nearest, or with `storesAll` every distance.
DEVICE void searchTiles(Search search, bool storesAll, SearchParams p, LOCAL uint4* memory) {
    const int lane = threadIndex() % QUERY_LANES;
    const int firstOwn = threadIndex() / QUERY_LANES * THREAD_ROWS;
    TwoNearest nearest[THREAD_ROWS];
    UNROLL
    for (int i = 0; i < THREAD_ROWS; ++i)
        nearest[i] = noNeighbours();

    for (int tile = search.train.begin; tile < search.train.end; tile += SEARCH_TILE) {
        const uint allowed = allowedPairs(search, search.query.begin + firstOwn, tile + lane, p);
        TileSums sums = {{{0}}};
        for (int firstQuad = 0; firstQuad < p.quads; firstQuad += CHUNK_QUADS) {
            const int quads = min(p.quads - firstQuad, (int)CHUNK_QUADS);
            if (p.quads > CHUNK_QUADS || tile == search.train.begin)
                loadChunk(memory, search.query, search.query.begin, firstQuad, quads);
            loadChunk(memory + CHUNK_SIZE, search.train, tile, firstQuad, quads);
            syncGroup();
            if (allowed)
                addChunk(p.metric, &sums, memory + firstOwn * CHUNK_STEP,
                         memory + CHUNK_SIZE + lane * CHUNK_STEP, quads);
            syncGroup();
        }
        float distances[THREAD_PAIRS];
        finishDistances(&sums, allowed, p, distances);
        if (storesAll) {
            storeDistances(search, search.query.begin + firstOwn, tile + lane, distances, p);
        } else {
            UNROLL
            for (int pair = 0; pair < THREAD_PAIRS; ++pair)
                nearest[pair / THREAD_ROWS] = withLaterRow(nearest[pair / THREAD_ROWS], distances[pair],
                                                           tile + lane + pair % THREAD_ROWS * QUERY_LANES);
        }
    }

    LOCAL TwoNearest* slots = (LOCAL TwoNearest*)memory;
    UNROLL
    for (int i = 0; i < THREAD_ROWS; ++i)
        slots[(firstOwn + i) * QUERY_SLOTS + lane] = nearest[i];
    syncGroup();
    const int query = search.query.begin + threadIndex();
    if (!storesAll && query < search.query.end)
        storeNearest(resultRow(search, query, p), nearestOfLanes(slots + threadIndex() * QUERY_SLOTS));
}

END_SHARED_TYPES
