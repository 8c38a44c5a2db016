#pragma once

#include "ops/orb/kernels/corners.h"
#include "primitives/pyramid/kernels/level_pixels.cl"

/// Harris's response over 7 x 7 Sobel gradients, in stock ORB's order of operations.
DEVICE float harrisResponse(GLOBAL const uchar* pyramid, CornerLevel corners, uint position) {
    const Level level = corners.pixels;
    const int x = position & ((1U << corners.columnBits) - 1);
    const int y = position >> corners.columnBits;
    int columns[9];
    int rows[9];
    UNROLL
    for (int i = 0; i < 9; ++i) {
        // Corners are 3 pixels inside a level, so only the outermost ring can be outside it.
        const bool isOuter = i == 0 || i == 8;
        columns[i] = isOuter ? columnOf(level, x - 4 + i) : x - 4 + i;
        rows[i] = isOuter ? rowOf(level, y - 4 + i) : level.origin + (y - 4 + i) * level.pitch;
    }
    int xx = 0;
    int yy = 0;
    int xy = 0;
    int differences[3][7];
    int smoothed[3][7];
    UNROLL
    for (int row = 0; row < 9; ++row) {
        int pixels[9];
        UNROLL
        for (int i = 0; i < 9; ++i)
            pixels[i] = pyramid[rows[row] + columns[i]];
        UNROLL
        for (int i = 0; i < 7; ++i) {
            differences[row % 3][i] = pixels[i + 2] - pixels[i];
            smoothed[row % 3][i] = pixels[i] + 2 * pixels[i + 1] + pixels[i + 2];
            if (row < 2)
                continue;
            const int dx =
                differences[(row + 1) % 3][i] + 2 * differences[(row + 2) % 3][i] + differences[row % 3][i];
            const int dy = smoothed[row % 3][i] - smoothed[(row + 1) % 3][i];
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }
    const float a = convert_float_rte(xx);
    const float b = convert_float_rte(yy);
    const float c = convert_float_rte(xy);
    const float gradientScale = 0x1.25b802p-13f; // 1 / (4 * 7 * 255)
    return (a * b - c * c - 0.04f * (a + b) * (a + b)) *
           (gradientScale * gradientScale * gradientScale * gradientScale);
}
