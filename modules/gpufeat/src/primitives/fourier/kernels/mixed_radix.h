#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// A group holds whole rows, of up to RADIX_ELEMENTS complex floats together. A second kernel
/// holds fewer, for the lengths that would leave much of the first unused.
enum { RADIX_THREADS = 256, RADIX_ELEMENTS = 4096, FEWER_RADIX_ELEMENTS = 2304 };

typedef struct {
    int length;
    int rows;
    int rowsOfGroup;
    unsigned radices; // a hexadecimal digit for each pass, the first one lowest
    int isInverse;
    int hasRealSide; // the input of a forward transform, or the output of an inverse; the other is a half
} RadixParams;

END_SHARED_TYPES
