#pragma once

// Brings a blur's source into local memory, mirrored at its edges: a level, or the image enlarged.

#include "ops/sift/kernels/scale_space.h"
#include "primitives/pyramid/kernels/level_pixels.cl"
#include "primitives/resampling/kernels/bilinear.cl"

/// Along one side of the image.
typedef struct {
    int shift;
    int offset; // in half pixels of the enlarged image
    int last;
} Enlargement;

DEVICE Enlargement enlargementOf(LOCAL const BlurPass* pass, int length) {
    const int shift = pass->enlargement;
    const Enlargement enlargement = {shift, pass->halfPixel * (1 - (1 << shift)),
                                     (length - 1) << (shift + 1)};
    return enlargement;
}

/// Where pixel `index` of the enlarged image lies in the image.
DEVICE Tap tapInside(Enlargement enlargement, int index, int stride) {
    const int position = clamp(2 * index + enlargement.offset, 0, enlargement.last);
    const uint weight = (position << (7 - enlargement.shift)) & 255;
    const int first = (position >> (enlargement.shift + 1)) * stride;
    const Tap tap = {first, weight ? first + stride : first, weight};
    return tap;
}

DEVICE Tap enlargedTap(LOCAL const BlurPass* pass, int index, int length, int stride) {
    return tapInside(enlargementOf(pass, length), mirrored(index, 0, length << pass->enlargement), stride);
}

/// Four columns of the enlarged image draw on four neighbouring bytes. Returns the first of those, and sets
/// for each column a weight in eighths for each byte.
DEVICE int enlargedQuad(LOCAL const BlurPass* pass, int x, uint* weights) {
    Tap taps[4];
    int first = pass->sourceWidth;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        taps[i] = enlargedTap(pass, x + i, pass->sourceWidth, 1);
        first = min(first, taps[i].first);
    }
    UNROLL
    for (int i = 0; i < 4; ++i)
        weights[i] = (8 + 255 * (taps[i].weight / 32)) << (8 * (taps[i].first - first));
    return first;
}

/// Whether the image's rows go on after the word that holds byte `first`.
DEVICE bool hasNextWord(LOCAL const BlurPass* pass, int first) { return (first | 3) + 1 < pass->sourceWidth; }

DEVICE uint fourBytes(GLOBAL const uchar* row, int first, bool hasNext) {
    GLOBAL const uint* words = (GLOBAL const uint*)row + (uint)first / 4;
    return bytesAcross(words[0], hasNext ? words[1] : 0, first & 3);
}

/// Exact. The sum, in 64ths, lands in the last bits of a float, which saves a conversion.
DEVICE float enlargedPixel(uint above, uint below, uint across, uint down) {
    const uint sum = addDotOfBytes(above, across * (8 - down), as_uint(0x1p17f));
    return as_float(addDotOfBytes(below, across * down, sum)) - 0x1p17f;
}

/// `tileWidth` is the part of the tile that lies in the level, rounded up to whole runs.
DEVICE void loadBlurTile(GLOBAL const uchar* image, GLOBAL const float* source, LOCAL const BlurPass* pass,
                         int left, int tileTop, int tileWidth, int tileHeight, LOCAL float* tile) {
    enum { USUAL_QUADS = 24, MOST_QUADS = (BLUR_TILE_WIDTH + 2 * WIDEST_TILE_MARGIN) / 4, MOST_LOADS = 9 };
    const int radius = pass->radius;
    const int margin = pass->margin;
    const int pitch = tilePitchFor(radius);
    const int rows = tileHeight + 2 * radius;
    const bool isWide = pitch > 4 * USUAL_QUADS + 4;
    const int rowStep = isWide ? BLUR_THREADS / MOST_QUADS : BLUR_THREADS / USUAL_QUADS;
    const int firstRow = isWide ? threadIndex() / MOST_QUADS : threadIndex() / USUAL_QUADS;
    const int column = 4 * (threadIndex() - firstRow * (isWide ? MOST_QUADS : USUAL_QUADS));
    if (firstRow >= rowStep || column >= tileWidth + 2 * margin)
        return;
    const int x = left - margin + column;
    const int top = tileTop - radius;
    const int width = pass->sourceWidth;
    const int height = pass->sourceHeight;
    const int sourcePitch = pass->sourcePitch;
    LOCAL float* to = tile + column;

    if (pass->readsImage) {
        uint across[4];
        const int firstByte = enlargedQuad(pass, x, across);
        const bool hasNext = hasNextWord(pass, firstByte);
        image = opaqueGlobal(image);
        UNROLL_BY(4)
        for (int y = firstRow; y < rows; y += rowStep) {
            const Tap down = enlargedTap(pass, top + y, height, sourcePitch);
            const uint above = fourBytes(image + down.first, firstByte, hasNext);
            const uint below = fourBytes(image + down.second, firstByte, hasNext);
            const uint eighths = down.weight / 32;
            const float4 pixels = {enlargedPixel(above, below, across[0], eighths),
                                   enlargedPixel(above, below, across[1], eighths),
                                   enlargedPixel(above, below, across[2], eighths),
                                   enlargedPixel(above, below, across[3], eighths)};
            *(LOCAL float4*)(to + y * pitch) = pixels;
        }
    } else if (left >= margin && left + tileWidth + margin <= width && top >= 0 && top + rows <= height) {
        GLOBAL const float* from = source + ((top + firstRow) * sourcePitch + x);
        const int fromStep = opaque(rowStep * sourcePitch);
        const int toStep = opaque(rowStep * pitch);
        const int remaining = opaque(rows - firstRow);
        to += firstRow * pitch;
        UNROLL
        for (int i = 0; i < MOST_LOADS; ++i, from += fromStep, to += toStep) {
            from = opaqueGlobal(from);
            if (i * rowStep < remaining)
                copyQuad(to, from);
        }
    } else {
        int columns[4];
        UNROLL
        for (int i = 0; i < 4; ++i)
            columns[i] = mirrored(x + i, 0, width);
        UNROLL_BY(1)
        for (int y = firstRow; y < rows; y += rowStep) {
            GLOBAL const float* from = opaqueGlobal(source + mirrored(top + y, 0, height) * sourcePitch);
            UNROLL
            for (int i = 0; i < 4; ++i)
                copyFloat(to + y * pitch + i, from + columns[i]);
        }
    }
}
