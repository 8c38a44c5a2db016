// Walks from each pixel to its mode. After each step, a group hands the walks that go on to its first
// threads, so that no team is left half idle.

#include "kernels/colour_words.cl"
#include "kernels/mean_shift.h"

BEGIN_SHARED_TYPES

typedef struct {
    int x;
    int y;
    uint colour;
    int start; // the pixel's place in the tile
} Walk;

/// Sums over a window's kept pixels. Positions count from the first pixel of its first strip.
typedef struct {
    uint count;
    uint x;
    uint y;
    uint channels[3];
} Kept;

// So many rows of a strip keep every sum within 16 bits.
enum { BAND_ROWS = 64 };

/// `limits` are the least squared distances that each column rejects, negated.
DEVICE Kept keepFromBand(Kept kept, GLOBAL const uint4* band, int rows, uint colour, const int* limits,
                         int left, int top) {
    uint words = 0;
    uint middles = 0;
    uint tally = 0;   // the count, and in the upper half the sum of columns, counted from 1
    uint tallies = 0; // counts a pixel once for each row from its own on
    UNROLL_BY(4)
    for (int row = 0; row < rows; ++row) {
        const uint4 quad = band[row];
        const uint pixels[STRIP_WIDTH] = {quad.x, quad.y, quad.z, quad.w};
        // A branch would not be predicated. These forms share the work evenly between a GPU's integer units.
        UNROLL
        for (int i = 0; i < STRIP_WIDTH; ++i) {
            const uint apart = bytesApart(pixels[i], colour);
            const uint allIfKept = (int)addDotOfBytes(apart, apart, limits[i]) >> 31;
            words += pixels[i] & allIfKept;
            middles = addDotOfBytes(pixels[i] & allIfKept, 0x100U, middles);
            tally += allIfKept * -(1 + ((i + 1) << 16));
        }
        tallies += tally;
    }
    // Without the middle channel, each of the others has 16 bits to itself.
    const uint outer = words - (middles << 8);
    const uint count = tally & 0xFFFFU;
    kept.count += count;
    kept.x += count * (left - 1) + (tally >> 16);
    kept.y += count * (top + rows) - (tallies & 0xFFFFU);
    kept.channels[0] += outer & 0xFFFFU;
    kept.channels[1] += middles;
    kept.channels[2] += outer >> 16;
    return kept;
}

/// origin + sum / count, truncated toward zero.
DEVICE int meanPosition(int origin, uint sum, uint count) {
    const int below = origin + (int)(sum / count);
    return below + (below < 0 && sum % count != 0);
}

/// Returns whether the walk goes on.
DEVICE bool takeStep(Walk* walk, GLOBAL const uint4* quads, ShiftParams params) {
    const int radius = params.strips.radius;
    const int side = 2 * radius + 1;
    const int skipped = (uint)(walk->x + radius) % STRIP_WIDTH;
    GLOBAL const uint4* corner =
        quads + (Offset)((uint)(walk->x + radius) / STRIP_WIDTH) * params.strips.stripRows + walk->y + radius;
    Kept kept = {0, 0, 0, {0, 0, 0}};
    for (int top = 0; top < side; top += BAND_ROWS) {
        const int rows = min(side - top, (int)BAND_ROWS);
        GLOBAL const uint4* band = corner + top;
        for (int left = 0; left < skipped + side; left += STRIP_WIDTH, band += params.strips.stripRows) {
            int limits[STRIP_WIDTH];
            UNROLL
            for (int i = 0; i < STRIP_WIDTH; ++i)
                limits[i] = (uint)(left + i - skipped) < (uint)side ? -params.squaredColourRadius - 1 : 0;
            kept = keepFromBand(kept, band, rows, walk->colour, limits, left, top);
        }
    }
    if (kept.count == 0)
        return false;

    const Walk before = *walk;
    walk->x = meanPosition(before.x - radius - skipped, kept.x, kept.count);
    walk->y = meanPosition(before.y - radius, kept.y, kept.count);
    walk->colour = kept.channels[0] / kept.count | kept.channels[1] / kept.count << 8 |
                   kept.channels[2] / kept.count << 16;
    const int moved = (int)(abs(walk->x - before.x) + abs(walk->y - before.y));
    return moved > 0 && moved + squaredColourDistance(walk->colour, before.colour) > params.smallMove;
}

/// A team starts on a patch of 8x4 pixels, whose windows share most of their lines of the cache.
DEVICE int columnOfStart(int start) { return start / 128 * 8 + start / 16 % 2 * 4 + start % 4; }
DEVICE int rowOfStart(int start) { return start / 32 % 4 * 4 + start / 4 % 4; }

KERNEL(seekModes, SHIFT_THREADS)(GLOBAL const uint4* quads, GLOBAL const uchar* image, GLOBAL uchar* colours,
                                 GLOBAL uchar* positions, ShiftParams params) {
    SHARED Walk walks[SHIFT_THREADS];
    // Steps take turns with these, so that one barrier a step is enough.
    SHARED int going[2][SHIFT_THREADS];
    SHARED uint goingCounts[3];
    const int channels = params.strips.channels;
    const int tilesAcross = (params.strips.width + SHIFT_TILE - 1) / SHIFT_TILE;
    const int x = groupX() % tilesAcross * SHIFT_TILE + columnOfStart(threadIndex());
    const int y = groupX() / tilesAcross * SHIFT_TILE + rowOfStart(threadIndex());
    const bool isInside = x < params.strips.width && y < params.strips.height;
    GLOBAL const uchar* original = image + placeOfPixel(params.source, x, y, channels);

    Walk walk = {x, y, isInside ? colourAt(original, channels) : 0, threadIndex()};
    bool goesOn = isInside;
    if (threadIndex() == 0)
        goingCounts[0] = 0;
    syncGroup();
    int steps = 0;
    int goingCount = 0;
    do {
        if (goesOn) {
            goesOn = takeStep(&walk, quads, params);
            walks[walk.start] = walk;
        }
        if (goesOn)
            going[steps & 1][atomic_inc(&goingCounts[steps % 3])] = walk.start;
        if (threadIndex() == 0)
            goingCounts[(steps + 1) % 3] = 0;
        syncGroup();
        goingCount = goingCounts[steps % 3];
        goesOn = threadIndex() < goingCount;
        if (goesOn)
            walk = walks[going[steps & 1][threadIndex()]];
    } while (++steps < params.maxSteps && goingCount > 0);

    if (!isInside)
        return;
    const Walk mode = walks[threadIndex()];
    storeColour(colours + placeOfPixel(params.colours, x, y, channels), mode.colour, original, channels);
    if (params.positions.step > 0) {
        GLOBAL ushort* position = (GLOBAL ushort*)(positions + placeOfPixel(params.positions, x, y, 4));
        position[0] = (ushort)mode.x;
        position[1] = (ushort)mode.y;
    }
}

END_SHARED_TYPES
