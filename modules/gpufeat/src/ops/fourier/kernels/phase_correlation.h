#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum { PHASE_THREADS = 256, PHASE_TURNS = 4 };

/// The correlation of two images, in rows without gaps.
typedef struct {
    int width;
    int height;
    int groups; // that look for its peak
} PhaseSurface;

END_SHARED_TYPES
