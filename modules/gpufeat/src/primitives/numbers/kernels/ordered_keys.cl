#pragma once

/// An unsigned key that sorts as the float does.
DEVICE uint orderedKey(float value) {
    const uint bits = as_uint(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

DEVICE float valueOfKey(uint key) { return as_float(key >> 31 ? key & 0x7FFFFFFFU : ~key); }
