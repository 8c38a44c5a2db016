#pragma once

// What both scans do with a tile of queries and one of train rows.

#include "ops/matching/kernels/row_sets.cl"

enum {
    THREAD_QUERIES = 4,
    CHUNK_QUADS = 8, // of each row, in local memory at a time
    CHUNK_STEP = CHUNK_QUADS + 1
};

/// Narrows whole sets down to this group's share. One that has no queries gets no train rows either.
DEVICE RowSets shareOfGroup(RowSets sets, int tileQueries, ScanParams p) {
    const int splitRows = splitRowsOf(sets.train, p);
    sets.query.begin = p.firstQuery + groupX() * tileQueries;
    sets.query.end = min(min(sets.query.end, p.firstQuery + p.stripQueries), sets.query.begin + tileQueries);
    sets.train.begin = groupY() * splitRows;
    sets.train.end =
        sets.query.begin < sets.query.end ? min(sets.train.end, sets.train.begin + splitRows) : 0;
    return sets;
}

/// The quads after a row's last are zero.
DEVICE void loadChunk(LOCAL uint4* chunk, int rows, RowRange range, int firstRow, int firstQuad,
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

/// Each place is read once. `kind` and `ofQueries`, which side has the regions, are constants.
DEVICE uint pairsInRegionsAs(int kind, bool ofQueries, RowSets sets, ThreadPairs own, ScanParams p) {
    RowPlace queries[THREAD_QUERIES];
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        queries[i] = placeOfRow(kind, ofQueries, sets.query, p.query, queryOf(own, i));
    uint inside = 0;
    UNROLL_BY(1)
    for (int j = 0; j < own.places; ++j) {
        const RowPlace train = placeOfRow(kind, !ofQueries, sets.train, p.train, trainRowOf(own, j));
        UNROLL
        for (int i = 0; i < THREAD_QUERIES; ++i)
            if (ofQueries ? isInRegion(kind, queries[i], train, p) : isInRegion(kind, train, queries[i], p))
                inside |= 1U << (8 * i + j);
    }
    return inside;
}

DEVICE uint pairsInRegions(RowSets sets, ThreadPairs own, ScanParams p) {
    // This adds 0. Otherwise compilers keep the queries' addresses in registers from tile to tile.
    own.firstQuery += min(own.firstTrain, 0);
    const int kind = regionKindOf(p);
    if (kind == REGION_DISC)
        return pairsInRegionsAs(REGION_DISC, true, sets, own, p);
    if (queriesHaveRegions(kind, p))
        return kind == REGION_GUIDE ? pairsInRegionsAs(REGION_GUIDE, true, sets, own, p)
                                    : pairsInRegionsAs(REGION_WINDOW, true, sets, own, p);
    return kind == REGION_GUIDE ? pairsInRegionsAs(REGION_GUIDE, false, sets, own, p)
                                : pairsInRegionsAs(REGION_WINDOW, false, sets, own, p);
}

/// Bit 8 * i + j is set if query i may match train row j, and that row exists.
DEVICE uint allowedPairs(RowSets sets, ThreadPairs own, ScanParams p) {
    uint allowed = 0;
    UNROLL
    for (int j = 0; j < own.places; ++j)
        allowed |= trainRowOf(own, j) < sets.train.end ? 0x01010101U << j : 0;
    UNROLL_BY(1)
    for (int i = 0; sets.mask && i < THREAD_QUERIES; ++i) {
        uint barred = 0;
        UNROLL
        for (int j = 0; j < own.places; ++j)
            barred |= (uint)!isUnmasked(sets, queryOf(own, i), trainRowOf(own, j), p) << j;
        allowed &= ~(barred << 8 * i);
    }
    return sets.query.points ? allowed & pairsInRegions(sets, own, p) : allowed;
}

DEVICE Rank withRoot(Rank rank) {
    return rank == NO_RANK ? rank : rankOfBits(as_uint(sqrtRounded(distanceOfRank(rank))), indexOfRank(rank));
}

/// Scans rank by distances before their roots, which may leave two with the same root out of order.
DEVICE TwoNearest finishedPart(TwoNearest nearest, ScanParams p) {
    if (p.finish == FINISH_ROOT) {
        nearest.first = withRoot(nearest.first);
        nearest.second = withRoot(nearest.second);
    }
    return nearest;
}

DEVICE GLOBAL TwoNearest* partsOfSplit(GLOBAL TwoNearest* parts, int query, ScanParams p) {
    return partsOfQuery(parts, query, p) + groupY() * SPLIT_PARTS;
}
