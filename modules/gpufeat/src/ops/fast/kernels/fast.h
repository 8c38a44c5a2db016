#pragma once

#include "primitives/features/kernels/feature_block.h"
#include "primitives/segment_test/kernels/corner_tile.h"

BEGIN_SHARED_TYPES

// A segment is one row of one tile. Numbered across and then down, segments are in the order of the results.
// A band is a row of tiles.
enum { SEGMENT_SLOTS = 128 };

typedef struct {
    unsigned char x; // from the tile's first scored column
    unsigned char score;
} SegmentCorner;

/// Each image has a count for each tile, then one for each segment, then each segment's slots.
typedef struct {
    Offset imageStride;
    Offset segmentCounts;
    Offset corners;
    int tilesAcross;
    int segmentCount;
} SegmentLayout;

typedef struct {
    SegmentLayout segments;
    GrayImages images;
    GrayImages masks;
    int hasMask;
    int threshold;
    int suppresses;
} SegmentParams;

typedef struct {
    SegmentLayout segments;
    FeatureLayout features;
    int segmentsPerGroup; // a multiple of CORNER_THREADS
    int shares;           // the groups of each run of segments
} JoinParams;

END_SHARED_TYPES
