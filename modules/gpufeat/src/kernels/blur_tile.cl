#pragma once

// A Gaussian blur of one tile, in stock OpenCV's order of operations: rows summed from left to right, then
// columns in pairs from the centre out. Thread t ends with BLUR_RUN pixels of column t % 64.

#include "kernels/bilinear.cl"
#include "kernels/level_pixels.cl"
#include "kernels/scale_space.h"

BEGIN_SHARED_TYPES

/// The part of a tile that lies in the level, rounded up to whole runs.
typedef struct {
    int left;
    int top;
    int width;
    int height;
} TileArea;

DEVICE int runColumn(void) { return threadIndex() % BLUR_TILE_WIDTH; }
DEVICE int runTop(void) { return threadIndex() / BLUR_TILE_WIDTH * BLUR_RUN; }

/// The margin is rounded up so that loads are aligned. The pitch keeps 8 rows on different banks.
DEVICE int tileMargin(int radius) { return (radius + 3) & ~3; }
DEVICE int tilePitch(int radius) { return BLUR_TILE_WIDTH + 2 * tileMargin(radius) + 4; }

/// Where pixel `index` of the enlarged image, mirrored at its edges, lies in the image.
DEVICE Tap enlargedTap(LOCAL const TileRow* row, int index, int length, int stride) {
    const int shift = row->enlargement;
    const int doubled = 2 * mirrored(index, 0, length << shift) + row->halfPixel * (1 - (1 << shift));
    const int position = clamp(doubled, 0, (length - 1) << (shift + 1));
    const uint weight = (position << (7 - shift)) & 255;
    const int first = (position >> (shift + 1)) * stride;
    const Tap tap = {first, weight ? first + stride : first, weight};
    return tap;
}

/// Four neighbouring pixels of the enlarged image draw on at most four of a row of the image.
typedef struct {
    int lowWord; // offsets in the row of the words that hold those
    int highWord;
    int skipped;
    uint weights[4]; // in eighths, a byte for each
} EnlargedQuad;

DEVICE EnlargedQuad enlargedQuad(LOCAL const TileRow* row, int x) {
    Tap taps[4];
    int first = row->sourceWidth;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        taps[i] = enlargedTap(row, x + i, row->sourceWidth, 1);
        first = min(first, taps[i].first);
    }
    EnlargedQuad quad;
    quad.lowWord = first & ~3;
    quad.highWord = min(first + 4, row->sourceWidth - 1) & ~3;
    quad.skipped = first & 3;
    UNROLL
    for (int i = 0; i < 4; ++i)
        quad.weights[i] = (8 + 255 * (taps[i].weight / 32)) << (8 * (taps[i].first - first));
    return quad;
}

DEVICE uint quadSources(GLOBAL const uchar* image, int rowOffset, const EnlargedQuad* quad) {
    return bytesAcross(*(GLOBAL const uint*)(image + (rowOffset + quad->lowWord)),
                       *(GLOBAL const uint*)(image + (rowOffset + quad->highWord)), quad->skipped);
}

DEVICE float4 enlargedPixels(GLOBAL const uchar* image, const EnlargedQuad* quad, Tap down) {
    const uint above = quadSources(image, down.first, quad);
    const uint below = quadSources(image, down.second, quad);
    float pixels[4];
    UNROLL
    for (int i = 0; i < 4; ++i)
        pixels[i] = (float)(dotOfBytes(above, quad->weights[i]) * (256 - down.weight) +
                            dotOfBytes(below, quad->weights[i]) * down.weight) *
                    (1.0f / (8 * 256));
    const float4 result = {pixels[0], pixels[1], pixels[2], pixels[3]};
    return result;
}

DEVICE void loadBlurTile(GLOBAL const uchar* image, GLOBAL const float* source, LOCAL const TileRow* row,
                         TileArea area, LOCAL float* tile) {
    enum { MOST_QUADS = 24, ROW_STEP = BLUR_THREADS / MOST_QUADS, MOST_LOADS = 9 };
    const int radius = row->radius;
    const int margin = tileMargin(radius);
    const int pitch = tilePitch(radius);
    const int rows = area.height + 2 * radius;
    const int firstRow = threadIndex() / MOST_QUADS;
    const int column = threadIndex() % MOST_QUADS * 4;
    if (firstRow >= ROW_STEP || column >= area.width + 2 * margin)
        return;
    const int x = area.left - margin + column;
    const int top = area.top - radius;
    const int width = row->sourceWidth;
    const int height = row->sourceHeight;
    const int sourcePitch = row->sourcePitch;
    LOCAL float* to = tile + column;

    if (row->readsImage) {
        const EnlargedQuad quad = enlargedQuad(row, x);
        image = opaqueGlobal(image);
        UNROLL_BY(4)
        for (int y = firstRow; y < rows; y += ROW_STEP)
            *(LOCAL float4*)(to + y * pitch) =
                enlargedPixels(image, &quad, enlargedTap(row, top + y, height, sourcePitch));
    } else if (area.left >= margin && area.left + area.width + margin <= width && top >= 0 &&
               top + rows <= height) {
        GLOBAL const float* from = source + ((top + firstRow) * sourcePitch + x);
        const int fromStep = opaque(ROW_STEP * sourcePitch);
        const int toStep = opaque(ROW_STEP * pitch);
        const int remaining = opaque(rows - firstRow);
        to += firstRow * pitch;
        UNROLL
        for (int i = 0; i < MOST_LOADS; ++i, from += fromStep, to += toStep) {
            from = opaqueGlobal(from);
            if (i * ROW_STEP < remaining)
                copyQuad(to, from);
        }
    } else {
        int columns[4];
        UNROLL
        for (int i = 0; i < 4; ++i)
            columns[i] = mirrored(x + i, 0, width);
        UNROLL_BY(1)
        for (int y = firstRow; y < rows; y += ROW_STEP) {
            GLOBAL const float* from = opaqueGlobal(source + mirrored(top + y, 0, height) * sourcePitch);
            UNROLL
            for (int i = 0; i < 4; ++i)
                copyFloat(to + y * pitch + i, from + columns[i]);
        }
    }
}

DEVICE void loadQuad(LOCAL const float* from, float* to) {
    const float4 quad = *(LOCAL const float4*)from;
    to[0] = quad.x;
    to[1] = quad.y;
    to[2] = quad.z;
    to[3] = quad.w;
}

enum { HALF_RUN = BLUR_RUN / 2 };

// `radius` is a constant in these two, so that they unroll into registers. Their loops are ordered to need
// few of those: each value is loaded just before its first use.

DEVICE void blurAlongRow(int radius, LOCAL const float* first, LOCAL const float* weightTable, float* sums) {
    const int margin = tileMargin(radius);
    float weights[BLUR_UNROLLED_WEIGHTS];
    UNROLL
    for (int k = 0; k <= radius; k += 4)
        loadQuad(weightTable + k, weights + k);
    float pixels[4];
    UNROLL
    for (int x = -margin; x < BLUR_RUN + radius; ++x) {
        if ((x & 3) == 0)
            loadQuad(first + margin + x, pixels);
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i) {
            const int k = x - i;
            if (k == -radius)
                sums[i] = weights[radius] * pixels[x & 3];
            else if (k > -radius && k <= radius)
                sums[i] = fma(weights[k < 0 ? -k : k], pixels[x & 3], sums[i]);
        }
    }
}

DEVICE void blurDownColumn(int radius, LOCAL const float* first, LOCAL const float* weightTable,
                           float* sums) {
    const int pitch = tilePitch(radius);
    float weights[4];
    float pixels[3 * BLUR_RUN];
    loadQuad(weightTable, weights);
    UNROLL
    for (int i = 0; i < HALF_RUN; ++i) {
        pixels[radius + i] = first[(radius + i) * pitch];
        sums[i] = weights[0] * pixels[radius + i];
    }
    UNROLL
    for (int k = 1; k <= radius; ++k) {
        if (k % 4 == 0)
            loadQuad(weightTable + k, weights);
        pixels[radius - k] = first[(radius - k) * pitch];
        pixels[radius + HALF_RUN - 1 + k] = first[(radius + HALF_RUN - 1 + k) * pitch];
        UNROLL
        for (int i = 0; i < HALF_RUN; ++i)
            sums[i] = fma(weights[k % 4], pixels[radius + i + k] + pixels[radius + i - k], sums[i]);
    }
}

#define ROW_CASE(radius)                                                                                     \
    case radius:                                                                                             \
        blurAlongRow(radius, run, row->weights, sums);                                                       \
        break;
#define COLUMN_CASE(radius)                                                                                  \
    case radius:                                                                                             \
        blurDownColumn(radius, first, row->weights, sums + HALF_RUN);                                        \
        break;

/// The row pass for rows from `first` on, in place. A row's four runs belong to one team.
DEVICE void blurRowsInPlace(LOCAL const TileRow* row, TileArea area, int first, LOCAL float* tile) {
    const int y = first + threadIndex() / 32 * 8 + threadIndex() % 8;
    const int x = threadIndex() % 32 / 8 * BLUR_RUN;
    const bool isNeeded = y < area.height + 2 * row->radius && x < area.width;
    LOCAL float* run = tile + y * tilePitch(row->radius) + x;
    float sums[BLUR_RUN];
    if (isNeeded) {
        switch (row->radius) { UNROLLED_RADII(ROW_CASE) }
    }
    syncTeams();
    if (isNeeded) {
        UNROLL
        for (int i = 0; i < BLUR_RUN; i += 4) {
            const float4 quad = {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]};
            *(LOCAL float4*)(run + i) = quad;
        }
    }
}

DEVICE void blurColumns(LOCAL const TileRow* row, LOCAL const float* tile, float* sums) {
    const int pitch = tilePitch(row->radius);
    LOCAL const float* first = tile + runTop() * pitch + runColumn();
    // Half a run at a time needs half the registers, and half the code.
    UNROLL_BY(1)
    for (int part = 0; part < 2; ++part, first += HALF_RUN * pitch) {
        UNROLL
        for (int i = 0; i < HALF_RUN; ++i)
            sums[i] = sums[HALF_RUN + i];
        switch (row->radius) { UNROLLED_RADII(COLUMN_CASE) }
    }
}

END_SHARED_TYPES
