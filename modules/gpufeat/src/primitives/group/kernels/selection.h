#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

enum { SELECTION_BINS = 256, SELECTION_THREADS = SELECTION_BINS };

END_SHARED_TYPES
