#pragma once

// Double precision with the same results on every device. A Double holds the number's bits.

#include "primitives/numbers/kernels/soft_doubles.cl"

typedef Offset Double;

#ifdef HAS_DOUBLES
DEVICE Double doubleSum(Double a, Double b) { return as_ulong(as_double(a) + as_double(b)); }
DEVICE Double doubleProduct(Double a, Double b) { return as_ulong(as_double(a) * as_double(b)); }
DEVICE Double doubleQuotient(Double a, Double b) { return as_ulong(as_double(a) / as_double(b)); }
DEVICE Double doubleRoot(Double a) { return as_ulong(sqrt(as_double(a))); }
DEVICE Double doubleOfLong(Long value) { return as_ulong((double)value); }
DEVICE Double doubleOfFloat(float value) { return as_ulong((double)value); }
DEVICE float floatOfDouble(Double a) { return (float)as_double(a); }
#else
// Inlined into unrolled loops, these take Intel's compiler minutes.
#define NOT_INLINED static __attribute__((noinline))
NOT_INLINED Double doubleSum(Double a, Double b) { return softSum(a, b); }
NOT_INLINED Double doubleProduct(Double a, Double b) { return softProduct(a, b); }
NOT_INLINED Double doubleQuotient(Double a, Double b) { return softQuotient(a, b); }
NOT_INLINED Double doubleRoot(Double a) { return softRoot(a); }
NOT_INLINED Double doubleOfLong(Long value) { return softOfLong(value); }
NOT_INLINED Double doubleOfFloat(float value) { return softOfFloatBits(as_uint(value)); }
NOT_INLINED float floatOfDouble(Double a) { return as_float(floatBitsOfSoft(a)); }
#endif

DEVICE Double doubleDifference(Double a, Double b) { return doubleSum(a, b ^ SIGN_BIT); }
