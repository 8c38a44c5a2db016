#pragma once

// The differences of Gaussians are never stored. A group that has just blurred has one at hand, and marks the
// pixels that are extrema within it, which leaves refineExtrema about one in a hundred to look at.

#include "ops/sift/kernels/blur_taps.cl"

// A thread ends with a run of one column of its tile.
DEVICE int runColumn(void) { return threadIndex() % BLUR_TILE_WIDTH; }
DEVICE int runTop(void) { return threadIndex() / BLUR_TILE_WIDTH * BLUR_RUN; }

/// The rows of a run whose difference reaches the threshold and is no less extreme than those next to it.
DEVICE uint extremeInRun(const float* differences, float threshold) {
    uint failed = 0;
    UNROLL
    for (int i = BLUR_RUN - 1; i >= 0; --i) {
        // Each test fails by being negative. Adding the least float makes the -0 of a tie positive. Mesa
        // would drop an addition of 0.
        const float value = differences[i];
        const float rise = i > 0 ? fma(value - differences[i - 1], value, 0x1p-126f) : 0.0f;
        const float fall = i + 1 < BLUR_RUN ? fma(-(differences[i + 1] - value), value, 0x1p-126f) : 0.0f;
        failed = failed << 1 | (as_uint(rise) | as_uint(fall) | as_uint(fabs(value) - threshold)) >> 31;
    }
    return ~failed;
}

/// Those of `rows` that are extrema among their neighbours inside the tile.
DEVICE uint extremeInTile(uint rows, LOCAL const float* differences, int tileHeight) {
    const int left = max(runColumn() - 1, 0);
    const int right = min(runColumn() + 1, BLUR_TILE_WIDTH - 1);
    for (uint rest = rows; rest;) {
        const int bit = 31 - clz(rest);
        rest ^= 1U << bit;
        LOCAL const float* middle = differences + (runTop() + bit) * BLUR_TILE_WIDTH;
        LOCAL const float* above = runTop() + bit > 0 ? middle - BLUR_TILE_WIDTH : middle;
        LOCAL const float* below = runTop() + bit + 1 < tileHeight ? middle + BLUR_TILE_WIDTH : middle;
        const float value = middle[runColumn()];
        const float sign = value > 0.0f ? 1.0f : -1.0f;
        const float rival = fmax(fmax(fmax(sign * above[left], sign * above[right]),
                                      fmax(sign * middle[left], sign * middle[right])),
                                 fmax(sign * below[left], sign * below[right]));
        if (rival > fabs(value))
            rows ^= 1U << bit;
    }
    return rows;
}

/// The rows of a run that are clear of the level's border.
DEVICE uint searchedRows(LOCAL const BlurPass* pass, int x, int top) {
    if (x < EXTREMUM_BORDER || x >= pass->width - EXTREMUM_BORDER)
        return 0;
    const int end = clamp(pass->height - EXTREMUM_BORDER - top, 0, (int)BLUR_RUN);
    return ((1U << end) - 1) & (~0U << max(EXTREMUM_BORDER - top, 0));
}

DEVICE int markAt(LOCAL const BlurPass* pass, int x, int y) {
    return pass->firstMark + (int)((uint)y / BLUR_RUN) * pass->markStride + x;
}
