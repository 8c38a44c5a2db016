#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum { PLANE_THREADS = 256, PLANE_TILE_WIDTH = 64, PLANE_TILE_HEIGHT = 16 };

typedef struct {
    int width;
    int height;
} Extent;

/// Rows of floats with no gaps, from `first` in their buffer.
typedef struct {
    int first;
    int width;
    int height;
} Plane;

/// Planes of one buffer, each half the size of the one before.
typedef struct {
    Extent size;
    int topLevel;
    int floats;
} FloatPyramid;

END_SHARED_TYPES
