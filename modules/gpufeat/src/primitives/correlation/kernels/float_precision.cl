#pragma once

// Chooses floats for the transforms that are included after it.

#include "primitives/correlation/kernels/native_arithmetic.cl"

#define Complex float2 // a macro, so that the build can show the host a kernel's real parameter types
#define SQRT_OF_HALF 0.70710678f

NATIVE_ARITHMETIC(float)
