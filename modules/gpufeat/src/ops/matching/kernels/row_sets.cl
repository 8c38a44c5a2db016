#pragma once

// What the scans and the selection know of a pair: its rows, how they fall into parts, and which may match.

#include "ops/matching/kernels/distances.cl"
#include "ops/matching/kernels/ranks.cl"
#include "primitives/features/kernels/feature_block.h"

/// Rows `begin` to `end` of one set. The pointers are to its row 0.
typedef struct {
    GLOBAL const uchar* rows;
    GLOBAL const uchar* points;
    GLOBAL const RowTerms* terms; // in a reduced form
    Offset step;
    Offset firstReduced;
    int begin;
    int end;
} RowRange;

typedef struct {
    RowRange query;
    RowRange train;
    GLOBAL const uchar* mask;
    int quads;
} RowSets;

/// What every scan and selection takes. All but the rows and the table may be null. With `starts`, lists have
/// those places and lengths in the table's first row.
#define SCAN_ARGUMENTS                                                                                       \
    GLOBAL const DescriptorRows *queryRows, GLOBAL const Summaries *querySummaries,                          \
        GLOBAL const PointRows *queryPoints, GLOBAL const DescriptorRows *trainRows,                         \
        GLOBAL const Summaries *trainSummaries, GLOBAL const PointRows *trainPoints,                         \
        GLOBAL const int *pairs, GLOBAL const uchar *mask, GLOBAL ReducedFloats *reduced,                    \
        GLOBAL TwoNearest *parts, GLOBAL const Offset *starts, GLOBAL IndexRows *indices,                    \
        GLOBAL DistanceRows *distances, GLOBAL CountRows *counts, ScanParams p

/// Both whole sets of this group's pair, from those arguments.
#define SETS_OF_PAIR                                                                                         \
    {                                                                                                        \
        wholeSet(queryRows, querySummaries, queryPoints, pairs, p.query, p.firstPair + groupZ()),            \
            wholeSet(trainRows, trainSummaries, trainPoints, pairs, p.train, p.firstPair + groupZ()), mask,  \
            p.quads                                                                                          \
    }

DEVICE RowRange wholeSet(GLOBAL const uchar* rows, GLOBAL const uchar* summaries, GLOBAL const uchar* points,
                         GLOBAL const int* pairs, SideLayout side, int pair) {
    const int set = setOfPair(pairs, side, pair);
    RowRange range;
    range.rows = rows + rowOffset(side.rows, set, 0);
    range.terms = 0;
    range.firstReduced = reducedRowOf(side, set, 0);
    range.points = points ? points + rowOffset(side.points, side.pointsByPair ? pair : set, 0) : points;
    range.step = side.rows.step;
    range.begin = 0;
    range.end = summaryOfSet(summaries, side, set).count;
    return range;
}

DEVICE RowRange reducedRange(RowRange range, GLOBAL const uchar* reduced, Offset form, int quads,
                             ScanParams p) {
    range.step = quads * QUAD_BYTES;
    range.rows = reduced + form + range.firstReduced * range.step;
    range.terms = (GLOBAL const RowTerms*)(reduced + p.reduced.terms) + range.firstReduced;
    return range;
}

/// The same sets in the fp16 numbers or the bytes of reduced floats.
DEVICE RowSets inReducedForm(RowSets sets, GLOBAL const uchar* reduced, bool asBytes, ScanParams p) {
    const Offset form = asBytes ? p.reduced.bytes : p.reduced.fp16;
    sets.quads = (asBytes ? 1 : 2) * p.reduced.byteQuads;
    sets.query = reducedRange(sets.query, reduced, form, sets.quads, p);
    sets.train = reducedRange(sets.train, reduced, form, sets.quads, p);
    return sets;
}

/// Past the range's end it repeats the last row.
DEVICE GLOBAL const uint4* quadsOfRow(RowRange range, int row) {
    return (GLOBAL const uint4*)(range.rows + min(row, range.end - 1) * range.step);
}

enum { PART_STRIDE = 2 * SPLIT_PARTS };

/// The row at that place of a part, counted from the part's first.
DEVICE int rowAtPlace(uint place) { return place / 2 * PART_STRIDE + place % 2; }

DEVICE int splitRowsOf(RowRange wholeTrain, ScanParams p) {
    const uint tiles = (uint)(wholeTrain.end + TRAIN_TILE - 1) / TRAIN_TILE;
    return (tiles + p.splits - 1) / p.splits * TRAIN_TILE;
}

DEVICE GLOBAL TwoNearest* partsOfQuery(GLOBAL TwoNearest* parts, int query, ScanParams p) {
    return parts + ((Offset)groupZ() * p.stripQueries + (query - p.firstQuery)) * p.partCount;
}

DEVICE TwoNearest partOrNone(GLOBAL const TwoNearest* parts, int part, int count) {
    TwoNearest nearest = noNeighbours();
    if (part < count)
        nearest = parts[part];
    return nearest;
}

DEVICE bool isRestricted(RowSets sets) { return sets.mask || sets.query.points; }

/// Whether the mask lets two rows match. Rows past the end count as the last.
DEVICE bool isUnmasked(RowSets sets, int query, int train, ScanParams p) {
    return sets.mask[p.mask + min(query, sets.query.end - 1) * p.query.maskStride +
                     min(train, sets.train.end - 1) * p.train.maskStride] != 0;
}

/// A window has x and y, one reach or one for each axis, and then perhaps the least and the greatest octave.
DEVICE bool isKeypointInWindow(GLOBAL const float* window, int columns, GLOBAL const KeypointRow* keypoint) {
    return fabs(keypoint->x - window[0]) <= window[2] &&
           fabs(keypoint->y - window[1]) <= window[columns > 3 ? 3 : 2] &&
           (columns < 6 || (keypoint->octave >= window[4] && keypoint->octave <= window[5]));
}

/// The same as isUnmasked() for the search radius. A guide has four numbers: a point, or if the last is not
/// 0, a line.
DEVICE bool isInWindow(RowSets sets, int query, int train, ScanParams p) {
    GLOBAL const float* a =
        (GLOBAL const float*)(sets.query.points + min(query, sets.query.end - 1) * p.query.points.step);
    GLOBAL const float* b =
        (GLOBAL const float*)(sets.train.points + min(train, sets.train.end - 1) * p.train.points.step);
    if (p.query.windowColumns > 0 || p.train.windowColumns > 0)
        return isKeypointInWindow(p.query.windowColumns > 0 ? a : b,
                                  p.query.windowColumns + p.train.windowColumns,
                                  (GLOBAL const KeypointRow*)(p.query.windowColumns > 0 ? b : a));
    if (p.query.pointsAreGuides || p.train.pointsAreGuides) {
        GLOBAL const float* guide = p.query.pointsAreGuides ? a : b;
        GLOBAL const float* point = p.query.pointsAreGuides ? b : a;
        const float beside = fma(guide[0], point[0], fma(guide[1], point[1], guide[2]));
        if (guide[3] != 0.0f)
            return beside * beside <= p.squaredRadius;
    }
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) <= p.squaredRadius;
}
