#pragma once

// Adding the bias to a float below 2^22 in magnitude rounds it to nearest, ties to even, and leaves that
// whole number plus ROUNDING_BITS as the sum's bits. It is faster than a conversion.
#define ROUNDING_BIAS 0x1.8p23f
#define ROUNDING_BITS 0x4B400000U

DEVICE int roundSmall(float value) { return (int)(as_uint(value + ROUNDING_BIAS) - ROUNDING_BITS); }

/// Also faster than a conversion: the byte becomes the low bits of 2^23.
DEVICE float floatOfByte(uint byte) { return as_float(0x4B000000U | byte) - 0x1p23f; }
