#pragma once

#include "primitives/image/kernels/sample_types.h"
#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// A group takes a tile, and each of its subgroups a row of that, 32 pixels at a time.
enum { DISPARITY_THREADS = 256, DISPARITY_TILE_ROWS = 8, PAINTED_TURNS = 8, REPROJECTED_TURNS = 4 };

typedef struct {
    Rows rows;
    int width;
    int height;
    int depth;
} DisparityMap;

/// A row of Q. The order of its entries is x, y, disparity, 1.
typedef struct {
    Offset exact[4]; // doubles
    float high[4];
    float low[4];
    // How much each partial sum, and the constant, may add to the error; see quickCoordinate.
    float yDoubt;
    float xDoubt;
    float constantDoubt;
} ProjectionRow;

typedef struct {
    ProjectionRow q[4];
    DisparityMap map;
    Rows points;
    int channels;
    int depth;
    int needsDoubles;
    int marksMissing;
} ReprojectParams;

END_SHARED_TYPES
