#pragma once

// Chooses doubles for the transforms that are included after it.

#include "primitives/correlation/kernels/native_arithmetic.cl"

typedef double2 WideComplex;
#define Complex WideComplex // a macro, so that the build can show the host a kernel's real parameter types
#define SQRT_OF_HALF 0.70710678118654752440

NATIVE_ARITHMETIC(double)

/// The error of a window's energy is below this share of the energy that was transformed with it.
#define RELATIVE_ROUNDING 1e-15
/// What underflow adds to that, for weights of 1.
#define UNDERFLOW_ROUNDING 0.0

/// For comparisons and bounds: a plain number with the range of a Real.
typedef double Rough;

DEVICE Rough roughOf(Real a) { return a; }
DEVICE Real realOfDouble(Offset bits) { return as_double(bits); }
DEVICE Real nearestWhole(Real a) { return rint(a); }
/// The low 48 bits are those of the nearest whole number. The last place of the sum is worth one.
DEVICE Offset bitsOfNearestWhole(Real a) { return as_ulong(a + 0x1.8p52); }
