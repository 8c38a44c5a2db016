#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// OpenCV's numbers for those depths.
enum { SAMPLE_8U = 0, SAMPLE_16U = 2, SAMPLE_16S = 3, SAMPLE_32S = 4, SAMPLE_32F = 5, SAMPLE_64F = 6 };

END_SHARED_TYPES
