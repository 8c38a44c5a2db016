#pragma once

// Chooses the numbers of the transforms that are included after it.

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

typedef float Real;
typedef float2 Complex;
#define SQRT_OF_HALF 0.70710678f

END_SHARED_TYPES
