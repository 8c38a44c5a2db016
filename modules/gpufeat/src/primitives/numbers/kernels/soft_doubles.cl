#pragma once

// IEEE 754 doubles from integer instructions, rounded to nearest, for devices that have none.

#define SIGN_BIT ((Offset)1 << 63)
#define INFINITE_DOUBLE ((Offset)0x7FF << 52)
#define QUIET_NAN ((Offset)0xFFF << 51)

/// ±digits · 2^exponent. The lowest digit also stands for any that were shifted out.
typedef struct {
    bool isNegative;
    Offset digits;
    int exponent;
} Unpacked;

DEVICE Unpacked normalized(Unpacked number) {
    for (int shift = 32; shift > 0; shift /= 2)
        if (number.digits >> (64 - shift) == 0) {
            number.digits <<= shift;
            number.exponent -= shift;
        }
    return number;
}

DEVICE Offset shiftedSticky(Offset digits, int shift) {
    return shift >= 64 ? digits != 0 : digits >> shift | (digits >> shift << shift != digits);
}

/// The number in a format of that layout, with its highest digit at bit 63.
DEVICE Unpacked unpack(Offset bits, int fractionBits, int exponentBits) {
    const int field = (int)(bits >> fractionBits) & ((1 << exponentBits) - 1);
    const Offset one = (Offset)1 << fractionBits;
    const Unpacked number = {bits >> (fractionBits + exponentBits) != 0,
                             (bits & (one - 1)) | (field > 0 ? one : 0),
                             (field > 0 ? field : 1) - (1 << (exponentBits - 1)) + 1 - fractionBits};
    return normalized(number);
}

DEVICE Offset pack(Unpacked number, int fractionBits, int exponentBits) {
    const Offset sign = (Offset)number.isNegative << (fractionBits + exponentBits);
    const int highestField = (1 << exponentBits) - 1;
    number = normalized(number);
    const int field = number.exponent + 63 + highestField / 2;
    if (number.digits == 0)
        return sign;
    if (field >= highestField)
        return sign | (Offset)highestField << fractionBits;
    const Offset guarded = shiftedSticky(number.digits, 61 - fractionBits + (field < 1 ? 1 - field : 0));
    const Offset rounded = (guarded + 1 + (guarded >> 2 & 1)) >> 2;
    // The leading digit adds one to the field, and a carry out of the rounding another.
    return sign | (((Offset)(field < 1 ? 0 : field - 1) << fractionBits) + rounded);
}

DEVICE bool isNanDouble(Offset a) { return (a & ~SIGN_BIT) > INFINITE_DOUBLE; }
DEVICE bool isInfiniteDouble(Offset a) { return (a & ~SIGN_BIT) == INFINITE_DOUBLE; }
DEVICE bool isZeroDouble(Offset a) { return (a & ~SIGN_BIT) == 0; }

DEVICE Offset softSum(Offset a, Offset b) {
    const Offset larger = (a & ~SIGN_BIT) >= (b & ~SIGN_BIT) ? a : b;
    const Offset smaller = a ^ b ^ larger;
    if ((a ^ b) == SIGN_BIT)
        return (larger & ~SIGN_BIT) >= INFINITE_DOUBLE ? QUIET_NAN : 0;
    if ((larger & ~SIGN_BIT) >= INFINITE_DOUBLE || isZeroDouble(smaller))
        return larger;
    const Unpacked x = unpack(larger, 52, 11);
    const Unpacked y = unpack(smaller, 52, 11);
    const Offset aligned = shiftedSticky(y.digits, 1 + x.exponent - y.exponent);
    const Unpacked sum = {x.isNegative, x.digits / 2 + (x.isNegative == y.isNegative ? aligned : -aligned),
                          x.exponent + 1};
    return pack(sum, 52, 11);
}

DEVICE Offset softProduct(Offset a, Offset b) {
    if (isNanDouble(a) || isNanDouble(b))
        return QUIET_NAN;
    if (isInfiniteDouble(a) || isInfiniteDouble(b))
        return isZeroDouble(a) || isZeroDouble(b) ? QUIET_NAN : ((a ^ b) & SIGN_BIT) | INFINITE_DOUBLE;
    const Unpacked x = unpack(a, 52, 11);
    const Unpacked y = unpack(b, 52, 11);
    const Unpacked product = {x.isNegative != y.isNegative,
                              mul_hi(x.digits, y.digits) | (x.digits * y.digits != 0),
                              x.exponent + y.exponent + 64};
    return pack(product, 52, 11);
}

DEVICE Offset softQuotient(Offset a, Offset b) {
    // The inverse of 0 is infinite and the reverse, so the product knows these cases.
    if (isZeroDouble(b) || isInfiniteDouble(b))
        return softProduct(a, b ^ INFINITE_DOUBLE);
    if ((a & ~SIGN_BIT) >= INFINITE_DOUBLE || isNanDouble(b))
        return softProduct(a, b);
    const Unpacked x = unpack(a, 52, 11);
    const Unpacked y = unpack(b, 52, 11);
    Offset remainder = x.digits / 4;
    Offset digits = 0;
    for (int i = 0; i < 60; ++i) {
        const bool fits = remainder >= y.digits / 4;
        digits = 2 * digits + fits;
        remainder = 2 * (remainder - (fits ? y.digits / 4 : 0));
    }
    const Unpacked quotient = {x.isNegative != y.isNegative, digits | (remainder != 0),
                               x.exponent - y.exponent - 59};
    return pack(quotient, 52, 11);
}

/// For a number that is not below 0.
DEVICE Offset softRoot(Offset a) {
    if ((a & ~SIGN_BIT) >= INFINITE_DOUBLE)
        return a;
    const Unpacked x = unpack(a, 52, 11);
    const int isOdd = x.exponent & 1;
    Offset pairs = x.digits >> isOdd;
    Offset remainder = 0;
    Offset digits = 0;
    for (int i = 0; i < 58; ++i, pairs <<= 2) {
        remainder = 4 * remainder + (pairs >> 62);
        const bool fits = remainder > 4 * digits;
        remainder -= fits ? 4 * digits + 1 : 0;
        digits = 2 * digits + fits;
    }
    const Unpacked root = {x.isNegative, digits | (remainder != 0), (x.exponent + isOdd) / 2 - 26};
    return pack(root, 52, 11);
}

DEVICE Offset softOfLong(Long value) {
    const Unpacked number = {value < 0, value < 0 ? -(Offset)value : (Offset)value, 0};
    return pack(number, 52, 11);
}

DEVICE Offset softOfFloatBits(uint bits) {
    if ((bits & 0x7FFFFFFFU) >= 0x7F800000U)
        return (Offset)(bits >> 31) << 63 | INFINITE_DOUBLE | (Offset)(bits & 0x7FFFFFU) << 29;
    return pack(unpack(bits, 23, 8), 52, 11);
}

DEVICE uint floatBitsOfSoft(Offset a) {
    return isNanDouble(a) ? 0x7FC00000U : (uint)pack(unpack(a, 52, 11), 23, 8);
}
