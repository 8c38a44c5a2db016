#pragma once

// What the host tells the CUDA-only matching kernels.

#include "kernels/matching.h"

BEGIN_SHARED_TYPES

enum {
    NARROW_QUERIES = 16, // of a group, in the kernels for few queries
    MAX_REDUCE_GROUPS = MATCH_THREADS,
    REDUCE_ROWS = 32 // that a group converts at a time
};

/// Queries of a group in the kernels for many: as many as its registers hold.
#define WIDE_QUERIES(rowBytes) ((rowBytes) > 512 ? 32 : 64)

/// Float descriptors in the forms that tensor cores multiply. A set has `capacity` rows in each.
typedef struct {
    void* bytes;
    void* halves;  // each row scaled by a power of two
    void* terms;   // a RowTerms for each row
    void* isWhole; // an int for each set and group: whether the bytes equal the floats
    int groups;
} ReducedFloats;

typedef struct {
    float lowNorm; // the squared length, less the most that rounding can cost a distance
    float scale;   // from the halves back to the floats
} RowTerms;

typedef struct {
    const void* rows;
    const void* summaries;
    SideLayout layout;
    ReducedFloats reduced;
    int setCount;
} TensorSide;

END_SHARED_TYPES
