#pragma once

#include "ops/sift/kernels/scale_space.h"

BEGIN_SHARED_TYPES

// On tensor cores a filter is a banded matrix, in blocks of 16 x 16 fp16 weights.
enum {
    TENSOR_TILE_SIDE = 64,
    TENSOR_THREADS = 128,
    TENSOR_BLOCK = 16,
    TENSOR_FEWEST_BLOCKS = 2, // across the band
    TENSOR_MOST_BLOCKS = 4,
    TENSOR_HALO = (TENSOR_MOST_BLOCKS - 1) * TENSOR_BLOCK / 2,
    TENSOR_LOCAL_BYTES = 72 << 10,
};

/// Makes one level from the source.
typedef struct {
    unsigned int weights[TENSOR_MOST_BLOCKS][2][32][4]; // as [block][high parts, low parts][lane][word]
    int blocks;
    int duties;
    float excess;    // the weights add up to 1, and the level is this share larger
    int padding[29]; // to whole cache lines
} TensorFilter;

END_SHARED_TYPES
