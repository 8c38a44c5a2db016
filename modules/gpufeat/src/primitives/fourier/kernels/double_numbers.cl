#pragma once

// Include this or float_numbers.cl before a file that is written for both precisions.

#ifdef HAS_DOUBLES
typedef double Real;
typedef double2 Complex;
#define REAL_EPSILON 0x1p-52
#define realOfScale(scale) as_double((scale).doubleBits)
#define doubleOfReal(value) as_ulong(value)
#else
// The host refuses doubles on such a device. These only let every program compile there.
typedef float Real;
typedef float2 Complex;
#define REAL_EPSILON NAN
#define realOfScale(scale) NAN
#define doubleOfReal(value) doubleOfFloat(NAN)
#endif
