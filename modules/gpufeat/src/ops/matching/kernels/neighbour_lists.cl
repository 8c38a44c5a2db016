#pragma once

// What the kernels with a group for each query share: its exact ranks, and where they are listed.

#include "ops/matching/kernels/row_sets.cl"

DEVICE uint sumAlongRows(int metric, GLOBAL const uint4* a, GLOBAL const uint4* b, int quads) {
    uint sum = 0;
    UNROLL_BY(8)
    for (int quad = 0; quad < quads; ++quad)
        sum = addQuad(metric, sum, a[quad], b[quad]);
    return sum;
}

/// By one thread.
DEVICE Rank exactRank(int metric, RowSets sets, int query, int train, ScanParams p) {
    GLOBAL const uint4* a = quadsOfRow(sets.query, query);
    GLOBAL const uint4* b = quadsOfRow(sets.train, train);
#define SUM_ALONG_ROWS(constant) sumAlongRows(constant, a, b, sets.quads)
    return rankOf(distanceOfSum(metric, p.finish, FOR_METRIC(metric, SUM_ALONG_ROWS)), train);
#undef SUM_ALONG_ROWS
}

DEVICE Rank rankIfAllowed(int metric, RowSets sets, int query, int train, ScanParams p) {
    const bool isAllowed = train < sets.train.end && (!sets.mask || isUnmasked(sets, query, train, p)) &&
                           (!sets.query.points || isInWindow(sets, query, train, p));
    return isAllowed ? exactRank(metric, sets, query, train, p) : NO_RANK;
}

DEVICE Rank highestRankWithin(float distance) {
    return rankOfBits(min(as_uint(fabs(distance)), bitsOfRank(NO_RANK) - 1), -1);
}

DEVICE NeighbourRow listOfQuery(int query, GLOBAL const Offset* starts, GLOBAL uchar* indices,
                                GLOBAL uchar* distances, ScanParams p) {
    NeighbourRow row = neighbourRow(indices, distances, p.found, p.firstPair + groupZ(), starts ? 0 : query);
    if (starts) {
        row.indices += starts[query];
        row.distances += starts[query];
        row.k = (int)(starts[query + 1] - starts[query]);
    }
    return row;
}
