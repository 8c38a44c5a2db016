#pragma once

/// 255 for each byte that is not 0.
DEVICE uint nonzeroBytes(uint word) {
    return (((((word & 0x7F7F7F7FU) + 0x7F7F7F7FU) | word) >> 7) & 0x01010101U) * 255;
}
