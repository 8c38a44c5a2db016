#pragma once

// Reads a pair's matched points, as the caller gave them.

#include "ops/geometry/kernels/correspondences.cl"
#include "ops/matching/kernels/matching.h"

DEVICE PairSource sourceOfPair(GLOBAL const uchar* tables, SourceLayout layout) {
    return ((GLOBAL const PairSource*)(tables + layout.sources))[groupY()];
}

DEVICE GLOBAL const Camera* cameraOf(GLOBAL const uchar* tables, SourceLayout layout, PairSource source,
                                     int side) {
    return (GLOBAL const Camera*)(tables + layout.cameras) + source.cameras[side];
}

DEVICE GLOBAL const MatchRow* matchRowsOf(GLOBAL const uchar* matches, PairSource source) {
    return (GLOBAL const MatchRow*)(matches + source.matches + sizeof(ListSummary));
}

/// A row that is not there gives NaN.
DEVICE Vector pointInRow(GLOBAL const uchar* points, SourceLayout layout, PairSource source, int side,
                         int row, bool hasDepth) {
    Vector point = {NAN, NAN, NAN};
    if ((uint)row < (uint)source.rows[side]) {
        GLOBAL const float* numbers =
            (GLOBAL const float*)(points + source.points[side] + row * layout.steps[side]);
        point = vectorOf(numbers[0], numbers[1], 0.0f);
        if (hasDepth)
            point.z = numbers[2];
    }
    return point;
}

/// For a pose, the first side has the points in space.
DEVICE void readMatch(GLOBAL const uchar* firstPoints, GLOBAL const uchar* secondPoints,
                      GLOBAL const uchar* matches, SourceLayout layout, PairSource source, bool isPose, int i,
                      Vector* sides) {
    int query = i;
    int train = i;
    if (matches) {
        query = matchRowsOf(matches, source)[i].query;
        train = matchRowsOf(matches, source)[i].train;
    }
    sides[0] = pointInRow(firstPoints, layout, source, 0, layout.firstSideIsTrain ? train : query, isPose);
    sides[1] = pointInRow(secondPoints, layout, source, 1, layout.firstSideIsTrain ? query : train, false);
}
