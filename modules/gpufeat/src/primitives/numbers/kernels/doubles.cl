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
DEVICE Double doubleSum(Double a, Double b) { return softSum(a, b); }
DEVICE Double doubleProduct(Double a, Double b) { return softProduct(a, b); }
DEVICE Double doubleQuotient(Double a, Double b) { return softQuotient(a, b); }
DEVICE Double doubleRoot(Double a) { return softRoot(a); }
DEVICE Double doubleOfLong(Long value) { return softOfLong(value); }
DEVICE Double doubleOfFloat(float value) { return softOfFloatBits(as_uint(value)); }
DEVICE float floatOfDouble(Double a) { return as_float(floatBitsOfSoft(a)); }
#endif

DEVICE Double doubleDifference(Double a, Double b) { return doubleSum(a, b ^ SIGN_BIT); }
