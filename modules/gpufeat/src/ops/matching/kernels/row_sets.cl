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

/// What the rows of one side have, for the points of the other to lie in.
enum { REGION_DISC, REGION_GUIDE, REGION_WINDOW };

DEVICE int regionKindOf(ScanParams p) {
    return p.query.windowColumns > 0 || p.train.windowColumns > 0 ? REGION_WINDOW
           : p.query.pointsAreGuides || p.train.pointsAreGuides   ? REGION_GUIDE
                                                                  : REGION_DISC;
}

DEVICE bool queriesHaveRegions(int kind, ScanParams p) {
    return kind == REGION_WINDOW ? p.query.windowColumns > 0 : kind == REGION_DISC || p.query.pointsAreGuides;
}

/// A row's region or point. A point has x and y, and for windows its octave. A guide has four numbers: a
/// point, or if the last is not 0, a line. A window has x and y, a reach for each axis, and perhaps the least
/// and the greatest octave.
typedef struct {
    float of[6];
} RowPlace;

DEVICE RowPlace placeOfRow(int kind, bool isRegion, RowRange range, SideLayout side, int row) {
    GLOBAL const float* numbers =
        (GLOBAL const float*)(range.points + min(row, range.end - 1) * side.points.step);
    RowPlace place = {{numbers[0], numbers[1]}};
    if (isRegion && kind != REGION_DISC) {
        place.of[2] = numbers[2];
        place.of[3] = numbers[kind == REGION_GUIDE || side.windowColumns > 3 ? 3 : 2];
    }
    if (isRegion && kind == REGION_WINDOW && side.windowColumns >= 6) {
        place.of[4] = numbers[4];
        place.of[5] = numbers[5];
    }
    if (!isRegion && kind == REGION_WINDOW)
        place.of[2] = ((GLOBAL const KeypointRow*)numbers)->octave;
    return place;
}

DEVICE bool isInRegion(int kind, RowPlace region, RowPlace point, ScanParams p) {
    const float dx = point.of[0] - region.of[0];
    const float dy = point.of[1] - region.of[1];
    if (kind == REGION_WINDOW) {
        const bool isInOctaves = (point.of[2] >= region.of[4]) & (point.of[2] <= region.of[5]);
        return (fabs(dx) <= region.of[2]) & (fabs(dy) <= region.of[3]) &
               ((p.query.windowColumns + p.train.windowColumns < 6) | isInOctaves);
    }
    const float beside = fma(region.of[0], point.of[0], fma(region.of[1], point.of[1], region.of[2]));
    return (kind == REGION_GUIDE && region.of[3] != 0.0f ? beside * beside : dx * dx + dy * dy) <=
           p.squaredRadius;
}

/// The same as isUnmasked() for a search radius, guides or windows.
DEVICE bool isInWindow(RowSets sets, int query, int train, ScanParams p) {
    const int kind = regionKindOf(p);
    const bool ofQuery = queriesHaveRegions(kind, p);
    const RowPlace a = placeOfRow(kind, ofQuery, sets.query, p.query, query);
    const RowPlace b = placeOfRow(kind, !ofQuery, sets.train, p.train, train);
    return ofQuery ? isInRegion(kind, a, b, p) : isInRegion(kind, b, a, p);
}
