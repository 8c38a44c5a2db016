#pragma once

// What both scans do with a tile of queries and one of train rows.

#include "kernels/matching/search.cl"

BEGIN_SHARED_TYPES

enum {
    THREAD_QUERIES = 4,
    CHUNK_QUADS = 8, // of each row, in local memory at a time
    CHUNK_STEP = CHUNK_QUADS + 1
};

/// Narrows whole sets down to this group's share. One that has no queries gets no train rows either.
DEVICE Search shareOfGroup(Search search, int tileQueries, SearchParams p) {
    const int splitRows = splitRowsOf(search.train, p);
    search.query.begin = p.firstQuery + groupX() * tileQueries;
    search.query.end =
        min(min(search.query.end, p.firstQuery + p.stripQueries), search.query.begin + tileQueries);
    search.train.begin = groupY() * splitRows;
    search.train.end =
        search.query.begin < search.query.end ? min(search.train.end, search.train.begin + splitRows) : 0;
    return search;
}

/// The quads after a row's last are zero.
DEVICE void loadChunk(LOCAL uint4* chunk, int rows, SearchRange range, int firstRow, int firstQuad,
                      int rowQuads) {
    const int quad = threadIndex() % CHUNK_QUADS;
    const uint4 zeros = {0, 0, 0, 0};
    UNROLL
    for (int top = 0; top < rows; top += MATCH_THREADS / CHUNK_QUADS) {
        const int row = top + threadIndex() / CHUNK_QUADS;
        chunk[row * CHUNK_STEP + quad] =
            firstQuad + quad < rowQuads ? quadsOfRow(range, firstRow + row)[firstQuad + quad] : zeros;
    }
}

/// A thread's share of two tiles: THREAD_QUERIES queries, and `places` rows of one part.
typedef struct {
    int firstQuery;
    int queryStep;
    int firstTrain;
    int placeStep;
    int places;
} ThreadPairs;

DEVICE int queryOf(ThreadPairs own, int i) { return own.firstQuery + i * own.queryStep; }
DEVICE int trainRowOf(ThreadPairs own, int j) { return own.firstTrain + rowAtPlace(j * own.placeStep); }

/// Bit 8 * i + j is set if query i may match train row j, and that row exists.
DEVICE uint allowedPairs(Search search, ThreadPairs own, SearchParams p) {
    uint allowed = 0;
    UNROLL
    for (int j = 0; j < own.places; ++j)
        allowed |= trainRowOf(own, j) < search.train.end ? 0x01010101U << j : 0;
    UNROLL_BY(1)
    for (int i = 0; isRestricted(search) && i < THREAD_QUERIES; ++i) {
        uint barred = 0;
        if (search.mask) {
            UNROLL
            for (int j = 0; j < own.places; ++j)
                barred |= (uint)!isUnmasked(search, queryOf(own, i), trainRowOf(own, j), p) << j;
        }
        if (search.query.points) {
            UNROLL
            for (int j = 0; j < own.places; ++j)
                barred |= (uint)!isInWindow(search, queryOf(own, i), trainRowOf(own, j), p) << j;
        }
        allowed &= ~(barred << 8 * i);
    }
    return allowed;
}

DEVICE Rank withRoot(Rank rank) {
    return rank == NO_RANK ? rank : rankOfBits(as_uint(sqrtRounded(distanceOfRank(rank))), indexOfRank(rank));
}

/// Scans rank by distances before their roots, which may leave two with the same root out of order.
DEVICE TwoNearest finishedPart(TwoNearest nearest, SearchParams p) {
    if (p.finish == FINISH_ROOT) {
        nearest.first = withRoot(nearest.first);
        nearest.second = withRoot(nearest.second);
    }
    return nearest;
}

DEVICE GLOBAL TwoNearest* partsOfSplit(GLOBAL TwoNearest* parts, int query, SearchParams p) {
    return partsOfQuery(parts, query, p) + groupY() * SPLIT_PARTS;
}

END_SHARED_TYPES
