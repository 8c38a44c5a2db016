#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// Where a matrix lies in its buffer, in bytes. The buffer starts at a multiple of 16.
typedef struct {
    Offset offset;
    Offset step;
} Rows;

END_SHARED_TYPES
