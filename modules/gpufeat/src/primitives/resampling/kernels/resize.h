#pragma once

#include "primitives/image/kernels/source_image.h"
#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum {
    RESIZE_THREADS = 256,
    RESIZE_TILE_COLUMNS = 32,
    RESIZE_TILE_ROWS = RESIZE_THREADS / RESIZE_TILE_COLUMNS,
    // The rows that a thread makes, in a kernel for one number of taps.
    RESIZE_TURNS = 4
};

/// The table has the rows of axisTapsOf() for the columns, and then those for the rows.
typedef struct {
    SourceImage source;
    Rows target;
    int width;
    int height;
    int tapsAcross;
    int tapsDown;
} ResizeParams;

END_SHARED_TYPES
