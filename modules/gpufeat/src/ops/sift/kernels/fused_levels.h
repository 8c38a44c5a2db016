#pragma once

#include "ops/sift/kernels/scale_space.h"

BEGIN_SHARED_TYPES

// The local memory of blurFusedLevels, which decides how large its tiles and their halos can be.
enum {
    FUSED_LOCAL_BYTES = 227 * 1024,
    MOST_FUSED_LEVELS = 5,
    FUSED_TILE_WIDTH = 112,
    FUSED_TILE_HEIGHT = 96,
    FUSED_LEVEL_PITCH = 172, // the pitches are odd numbers of quads, which keeps 8 rows on different banks
    FUSED_LEVEL_ROWS = 148,
    FUSED_SUMS_PITCH = 164,
    FUSED_SUMS_ROWS = 156,
};

// The radii of the default settings' levels, each of which has code of its own.
constexpr int usualRadii[] = {5, 5, 6, 8, 10, 13};

/// Their weights, from the centre out. A sum that takes one from a kernel's arguments needs no register for
/// it, and runs a quarter faster.
struct UsualWeights {
    float of[6][16];
};

END_SHARED_TYPES
