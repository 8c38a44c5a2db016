#pragma once

#include "primitives/group/kernels/selection.h"
#include "primitives/segment_test/kernels/corner_tile.h"

BEGIN_SHARED_TYPES

enum { SHORTLIST_CHUNK = 512, SPREAD_GRIDS = 6 };

/// A corner's position is (y << columnBits) | x, so positions sort by row and then by column.
typedef struct {
    Level pixels;
    int margin; // no corner is closer to an edge
    int columnBits;
    int bandShift; // position >> bandShift is below SELECTION_BINS
    int firstSlot; // of the level's part of each corner list, which can hold a corner in every 2 x 2 pixels
    int shortlistQuota;
    int quota;
    float scale;
    float inverseScale;
    float keypointSize;
} CornerLevel;

/// What the stages count for one level of one image. Zero at the start.
typedef struct {
    unsigned int cornersByScore[SELECTION_BINS];
    unsigned int bandEnds[SELECTION_BINS]; // in the selection
    unsigned int found;
    unsigned int shortlisted;
    unsigned int lowestKey; // of a selected corner
    unsigned int selected;
    unsigned int dropped; // of those, because the results have no room
    // For spreading alone.
    unsigned int claimedBoxes[SPREAD_GRIDS];
    unsigned int assured; // the start of the shortlist, which is selected whatever its responses
    unsigned int competing;
    unsigned int padding[19]; // keeps levels on separate cache lines
} CornerTally;

typedef struct {
    unsigned int position;
    float response;
} RankedCorner;

/// How a batch's images lie in the buffers that the corner stages share.
typedef struct {
    Offset pyramidStride;
    Offset slotStride;
    int levelCount;
    int threshold;
    int hasMask;
    int useHarris;
} CornerParams;

END_SHARED_TYPES
