#pragma once

// Reads a level as if it went on without end, mirrored about its last stored pixels (BORDER_REFLECT_101).

#include "primitives/pyramid/kernels/pyramid.h"

DEVICE int mirrored(int index, int begin, int end) {
    if (index >= begin && index < end)
        return index;
    const int period = max(2 * (end - begin - 1), 1);
    int phase = abs(index - begin);
    // This seldom runs at all, and is far shorter than a division.
    UNROLL_BY(1)
    while (phase > period)
        phase -= period;
    return begin + min(phase, period - phase);
}

DEVICE int columnOf(Level level, int x) { return mirrored(x, level.left, level.right); }

/// The offset of pixel (0, y) in the pyramid.
DEVICE int rowOf(Level level, int y) {
    return level.origin + mirrored(y, level.top, level.bottom) * level.pitch;
}

DEVICE bool storesSquare(Level level, int x, int y, int radius) {
    return x - radius >= level.left && x + radius < level.right && y - radius >= level.top &&
           y + radius < level.bottom;
}

/// Four pixels from any x.
DEVICE uint bytesAt(GLOBAL const uchar* row, Level level, int x) {
    uint word = 0;
    for (int i = 0; i < 4; ++i)
        word |= (uint)row[columnOf(level, x + i)] << (8 * i);
    return word;
}

/// The same for a multiple of 4.
DEVICE uint wordAt(GLOBAL const uchar* row, Level level, int x) {
    return x >= level.left && x + 4 <= level.right ? *(GLOBAL const uint*)(row + x) : bytesAt(row, level, x);
}
