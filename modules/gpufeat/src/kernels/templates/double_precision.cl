#pragma once

// Chooses the numbers of the transforms that are included after it.

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

typedef double Real;
typedef double2 Complex;
#define SQRT_OF_HALF 0.70710678118654752440

END_SHARED_TYPES
