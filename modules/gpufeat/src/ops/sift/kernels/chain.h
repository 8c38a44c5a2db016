#pragma once

#include "ops/sift/kernels/scale_space.h"

BEGIN_SHARED_TYPES

/// How one level is made from the one before. Places are in floats from the start of an image's scale space.
typedef struct {
    Offset spaceStride;
    Offset from;
    Offset to;
    Offset next;   // the next octave's first level, which takes every other row and column
    int nextPitch; // 0 if it takes none of this level
    int width;
    int height;
    int pitch;
    int radius;
    int reach;   // the radius, rounded up to whole quads
    int weights; // the centre's place in the table of weights, which has zeros up to a quad beyond the reach
    int isCentred;
} ChainParams;

END_SHARED_TYPES
