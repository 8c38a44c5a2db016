#pragma once

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// 255 for each byte that is not 0.
DEVICE uint nonzeroBytes(uint word) {
    return (((((word & 0x7F7F7F7FU) + 0x7F7F7F7FU) | word) >> 7) & 0x01010101U) * 255;
}

END_SHARED_TYPES
