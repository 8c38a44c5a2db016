#pragma once

// Include this or double_numbers.cl before a file that is written for both precisions.

typedef float Real;
typedef float2 Complex;
#define REAL_EPSILON 0x1p-23f
#define realOfScale(scale) ((scale).asFloat)
#define doubleOfReal(value) doubleOfFloat(value)
