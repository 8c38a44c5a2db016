#pragma once

#include "ops/tracking/kernels/flow.h"

BEGIN_SHARED_TYPES

enum { SUBPIXEL_THREADS = 32 };

typedef struct {
    SourceImage image;
    Offset imageStride;
    PointSets points;
    PointSets refined;
    /// For a tracker. Each camera then has two ints at that offset of `refined`: the range of rows to refine.
    Offset range;
    /// Also for a tracker. A point stays where it was if it would move further, or to where the mask is 0.
    Rows mask;
    float farthest;
    int firstCamera;
    int hasRange;
    int halfWidth;
    int halfHeight;
    int zeroWidth; // -1 for none
    int zeroHeight;
    int maxIterations;
    float squaredEpsilon;
} SubpixelParams;

END_SHARED_TYPES
