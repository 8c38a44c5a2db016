#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// The public FeatureStatus has these values.
enum { STATUS_COMPLETE = 0, STATUS_OVERFLOW = 1 };

/// What a list of results starts with. Users see it as two rows of two numbers.
typedef struct {
    int count; // of valid rows
    int status;
    int total; // that there would be with room for all
    int capacity;
} ListSummary;

enum { COPY_ROWS_THREADS = 256 };

/// One table of each of some lists. Its rows are continuous, and whole words.
typedef struct {
    Offset firstSummary;
    Offset firstTable;
    Offset listStride;
    Rows target;
    int rowWords;
    int capacity;
} CopyRowsParams;

END_SHARED_TYPES
