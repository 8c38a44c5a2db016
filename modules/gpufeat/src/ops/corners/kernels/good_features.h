#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum {
    PEAK_THREADS = 256,
    PEAK_TILE_WIDTH = 128,
    PEAK_TILE_HEIGHT = 32,
    STRONGEST_GROUPS = PEAK_THREADS,
    PEAK_RUN = PEAK_THREADS, // peaks that a group sorts
    PEAK_MERGE = 16,         // runs that a merge joins, unless it is the last
    MOST_MERGED_RUNS = 128,
    CELL_PLANES = 3,
};

/// The start of an image's workspace.
typedef struct {
    unsigned int peaks;
    unsigned int chosen;
    float strongest[STRONGEST_GROUPS]; // the best response that each group saw
} PeakTally;

/// A peak is a local maximum of the response above the quality threshold. Its position is its row shifted
/// left by `rowShift`, plus its column; as no peak is on the image's edge, that is never 0.
typedef struct {
    Offset imageStride;
    // The parts of an image's workspace, in bytes from its start.
    Offset responses;
    Offset lists[2]; // each has 4 bytes a pixel
    Offset cells;    // planes of a word a cell, which the steps of the choice use in turn
    Offset covered;  // a bit for each position
    int width;
    int height;
    int pitch; // of the responses, in floats: a multiple of 4
    int rowShift;
    int listWords;
    float quality[2]; // a double, as the sum of two floats
    int maxCorners;
    // Points conflict if their squared distance in float is below this. All within one cell do.
    float conflictSquare;
    int reach; // the most that they can be apart along one axis
    int cellSide;
    int cellsAcross;
    int cellCount; // 0 if no peaks can conflict
    int coveredWords;
} PeakParams;

/// Where corners may be. Without a mask the step is 0.
typedef Rows PeakMask;

END_SHARED_TYPES
