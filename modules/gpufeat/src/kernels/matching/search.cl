#pragma once

// What the scans and the selection know of a search: its rows, how they fall into parts, and which may match.

#include "kernels/matching/distances.cl"
#include "kernels/matching/ranks.cl"

BEGIN_SHARED_TYPES

/// Rows `begin` to `end` of one set. The pointers are to its row 0.
typedef struct {
    GLOBAL const uchar* rows;
    GLOBAL const uchar* points;
    GLOBAL const RowTerms* terms; // in a reduced form
    Offset step;
    Offset firstReduced;
    int begin;
    int end;
} SearchRange;

typedef struct {
    SearchRange query;
    SearchRange train;
    GLOBAL const uchar* mask;
    int quads;
} Search;

/// What every kernel of a search takes. All but the rows and the table may be null. With `starts`, lists have
/// those places and lengths in the table's first row.
#define SEARCH_ARGUMENTS                                                                                     \
    GLOBAL const uchar *queryRows, GLOBAL const uchar *querySummaries, GLOBAL const uchar *queryPoints,      \
        GLOBAL const uchar *trainRows, GLOBAL const uchar *trainSummaries, GLOBAL const uchar *trainPoints,  \
        GLOBAL const int *pairs, GLOBAL const uchar *mask, GLOBAL uchar *reduced, GLOBAL TwoNearest *parts,  \
        GLOBAL const Offset *starts, GLOBAL uchar *indices, GLOBAL uchar *distances, GLOBAL uchar *counts,   \
        SearchParams p
/// Both whole sets of this group's pair, from those arguments.
#define SEARCH_OF_PAIR                                                                                       \
    {                                                                                                        \
        wholeSet(queryRows, querySummaries, queryPoints, pairs, p.query, p.firstPair + groupZ()),            \
            wholeSet(trainRows, trainSummaries, trainPoints, pairs, p.train, p.firstPair + groupZ()), mask,  \
            p.quads                                                                                          \
    }

DEVICE SearchRange wholeSet(GLOBAL const uchar* rows, GLOBAL const uchar* summaries,
                            GLOBAL const uchar* points, GLOBAL const int* pairs, SideLayout side, int pair) {
    const int set = setOfPair(pairs, side, pair);
    SearchRange range;
    range.rows = rows + rowOffset(side.rows, set, 0);
    range.terms = 0;
    range.firstReduced = reducedRowOf(side, set, 0);
    range.points = points ? points + rowOffset(side.points, side.pointsByPair ? pair : set, 0) : points;
    range.step = side.rows.step;
    range.begin = 0;
    range.end = summaryOfSet(summaries, side, set).count;
    return range;
}

DEVICE SearchRange reducedRange(SearchRange range, GLOBAL const uchar* reduced, Offset form, int quads,
                                SearchParams p) {
    range.step = quads * QUAD_BYTES;
    range.rows = reduced + form + range.firstReduced * range.step;
    range.terms = (GLOBAL const RowTerms*)(reduced + p.reduced.terms) + range.firstReduced;
    return range;
}

/// The same search on the halves or the bytes of reduced floats.
DEVICE Search inReducedForm(Search search, GLOBAL const uchar* reduced, bool asBytes, SearchParams p) {
    const Offset form = asBytes ? p.reduced.bytes : p.reduced.halves;
    search.quads = (asBytes ? 1 : 2) * p.reduced.byteQuads;
    search.query = reducedRange(search.query, reduced, form, search.quads, p);
    search.train = reducedRange(search.train, reduced, form, search.quads, p);
    return search;
}

/// Past the range's end it repeats the last row.
DEVICE GLOBAL const uint4* quadsOfRow(SearchRange range, int row) {
    return (GLOBAL const uint4*)(range.rows + min(row, range.end - 1) * range.step);
}

enum { PART_STRIDE = 2 * SPLIT_PARTS };

/// The row at that place of a part, counted from the part's first.
DEVICE int rowAtPlace(uint place) { return place / 2 * PART_STRIDE + place % 2; }

DEVICE int splitRowsOf(SearchRange wholeTrain, SearchParams p) {
    const uint tiles = (uint)(wholeTrain.end + SEARCH_TILE - 1) / SEARCH_TILE;
    return (tiles + p.splits - 1) / p.splits * SEARCH_TILE;
}

DEVICE GLOBAL TwoNearest* partsOfQuery(GLOBAL TwoNearest* parts, int query, SearchParams p) {
    return parts + ((Offset)groupZ() * p.stripQueries + (query - p.firstQuery)) * p.partCount;
}

DEVICE TwoNearest partOrNone(GLOBAL const TwoNearest* parts, int part, int count) {
    TwoNearest nearest = noNeighbours();
    if (part < count)
        nearest = parts[part];
    return nearest;
}

DEVICE bool isRestricted(Search search) { return search.mask || search.query.points; }

/// Whether the mask lets two rows match. Rows past the end count as the last.
DEVICE bool isUnmasked(Search search, int query, int train, SearchParams p) {
    return search.mask[p.mask + min(query, search.query.end - 1) * p.query.maskStride +
                       min(train, search.train.end - 1) * p.train.maskStride] != 0;
}

/// The same for the search radius.
DEVICE bool isInWindow(Search search, int query, int train, SearchParams p) {
    GLOBAL const float* a =
        (GLOBAL const float*)(search.query.points + min(query, search.query.end - 1) * p.query.points.step);
    GLOBAL const float* b =
        (GLOBAL const float*)(search.train.points + min(train, search.train.end - 1) * p.train.points.step);
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) <= p.squaredRadius;
}

END_SHARED_TYPES
