#pragma once

// Sums of samples of any depth. `bytes` and `kind` are constants wherever speed matters.

#include "primitives/numbers/kernels/doubles.cl"
#include "primitives/numbers/kernels/sums.h"

DEVICE Offset bitsAt(GLOBAL const uchar* address, int bytes) {
    return bytes == 1   ? *address
           : bytes == 2 ? *(GLOBAL const ushort*)address
           : bytes == 4 ? *(GLOBAL const uint*)address
                        : *(GLOBAL const Offset*)address;
}

/// For samples of up to 16 bits.
DEVICE int wholeSample(Offset bits, int bytes, int number) {
    const int sign = number == NUMBER_SIGNED ? (bytes == 1 ? 0x80 : 0x8000) : 0;
    return ((int)bits ^ sign) - sign;
}

/// Samples of up to 16 bits are summed as whole numbers, and wider ones as doubles.
DEVICE Sum sumOfSample(Offset bits, int bytes, int number, bool squares) {
    if (bytes <= 2) {
        const int value = wholeSample(bits, bytes, number);
        return squares ? (Sum)((uint)value * (uint)value) : (Sum)(Long)value;
    }
    const Double value = bytes == 8               ? bits
                         : number == NUMBER_FLOAT ? doubleOfFloat(as_float((uint)bits))
                                                  : doubleOfLong((int)bits);
    return squares ? doubleProduct(value, value) : value;
}

DEVICE Sum addSums(Sum a, Sum b, int kind) {
    return kind == SUM_WORD ? (uint)a + (uint)b : kind == SUM_LONG ? a + b : doubleSum(a, b);
}

DEVICE Double doubleOfSum(Sum sum, int kind) { return kind == SUM_DOUBLE ? sum : doubleOfLong((Long)sum); }
