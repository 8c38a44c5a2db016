#pragma once

// Sums over the pixels of a mean-shift window whose colours are close enough.

#include "ops/mean_shift/kernels/colour_words.cl"
#include "ops/mean_shift/kernels/mean_shift.h"

/// Sums over a window's kept pixels. Positions count from the first pixel of its first strip.
typedef struct {
    uint count;
    uint x;
    uint y;
    uint channels[3];
} Kept;

/// The same in three words, for so few pixels that each sum fits 16 bits.
typedef struct {
    uint words;
    uint middles;
    uint tally; // of the weights that the caller gives
} Packed;

/// `limit` is the least squared distance that is rejected, negated. A branch would not be predicated; these
/// forms share the work evenly between a GPU's integer units.
DEVICE void addIfKept(Packed* sums, uint pixel, uint colour, int limit, int weight) {
    const uint apart = bytesApart(pixel, colour);
    const uint allIfKept = (int)addDotOfBytes(apart, apart, limit) >> 31;
    sums->words += pixel & allIfKept;
    sums->middles = addDotOfBytes(pixel & allIfKept, 0x100U, sums->middles);
    sums->tally += allIfKept * -weight;
}

DEVICE void addChannels(Kept* kept, Packed sums) {
    // Without the middle channel, each of the others has 16 bits to itself.
    const uint outer = sums.words - (sums.middles << 8);
    kept->channels[0] += outer & 0xFFFFU;
    kept->channels[1] += sums.middles;
    kept->channels[2] += outer >> 16;
}

// So many rows of a strip keep every sum within 16 bits.
enum { BAND_ROWS = 64 };

DEVICE void keepFromBand(Kept* kept, GLOBAL const uint4* band, int rows, uint colour, const int* limits,
                         int left, int top) {
    Packed sums = {0, 0, 0}; // the tally has the count, and in its upper half the columns, counted from 1
    uint tallies = 0;        // counts a pixel once for each row from its own on
    UNROLL_BY(4)
    for (int row = 0; row < rows; ++row) {
        const uint4 quad = band[row];
        const uint pixels[STRIP_PIXELS] = {quad.x, quad.y, quad.z, quad.w};
        UNROLL
        for (int i = 0; i < STRIP_PIXELS; ++i)
            addIfKept(&sums, pixels[i], colour, limits[i], 1 + ((i + 1) << 16));
        tallies += sums.tally;
    }
    const uint count = sums.tally & 0xFFFFU;
    kept->count += count;
    kept->x += count * (left - 1) + (sums.tally >> 16);
    kept->y += count * (top + rows) - (tallies & 0xFFFFU);
    addChannels(kept, sums);
}

/// A window in the strips. Its first column is `skipped` pixels past `corner`.
typedef struct {
    GLOBAL const uint4* corner;
    int skipped;
    int stripRows;
    uint colour;
    int limit;
} Window;

DEVICE Kept keepFromStrips(Window window, int side) {
    Kept kept = {0, 0, 0, {0, 0, 0}};
    for (int top = 0; top < side; top += BAND_ROWS) {
        const int rows = min(side - top, (int)BAND_ROWS);
        GLOBAL const uint4* band = window.corner + top;
        for (int left = 0; left < window.skipped + side; left += STRIP_PIXELS, band += window.stripRows) {
            int limits[STRIP_PIXELS];
            UNROLL
            for (int i = 0; i < STRIP_PIXELS; ++i)
                limits[i] = (uint)(left + i - window.skipped) < (uint)side ? window.limit : 0;
            keepFromBand(&kept, band, rows, window.colour, limits, left, top);
        }
    }
    return kept;
}

/// For a constant `side` of up to SMALL_SIDE, where half of the strips' pixels would be outside the window.
DEVICE Kept keepFromColumns(Window window, int side) {
    Packed sums = {0, 0, 0}; // the tally has a byte each for the count, the columns and the rows
    UNROLL
    for (int x = 0; x < SMALL_SIDE; ++x) {
        const uint place = window.skipped + x;
        GLOBAL const uint* column =
            (GLOBAL const uint*)(window.corner + place / STRIP_PIXELS * window.stripRows) +
            place % STRIP_PIXELS;
        UNROLL
        for (int y = 0; y < SMALL_SIDE; ++y)
            if (x < side && y < side)
                addIfKept(&sums, column[y * STRIP_PIXELS], window.colour, window.limit,
                          1 + (x << 8) + (y << 16));
    }
    const uint count = sums.tally & 255;
    Kept kept = {count, count * window.skipped + (sums.tally >> 8 & 255), sums.tally >> 16, {0, 0, 0}};
    addChannels(&kept, sums);
    return kept;
}
