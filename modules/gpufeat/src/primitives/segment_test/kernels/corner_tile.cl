#pragma once

// A group scores a tile's FAST corners. A quick test on all pixels leaves a list of a few percent of them, so
// that no thread idles while those are scored.

#include "primitives/segment_test/kernels/corner_tile.h"
#include "primitives/segment_test/kernels/fast_score.cl"

enum {
    SCORED_WIDTH = 128,
    SCORED_HEIGHT = CORNER_TILE_HEIGHT + 2,
    SCORED_WORDS = SCORED_WIDTH / 4,
    ROWS_PER_THREAD = SCORED_WORDS * SCORED_HEIGHT / CORNER_THREADS,
    // The loaded pixels reach a word to each side of the scored ones, and three rows.
    LOADED_WORDS = SCORED_WORDS + 2,
    LOADED_HEIGHT = SCORED_HEIGHT + 6,
    LOADED_COUNT = LOADED_WORDS * LOADED_HEIGHT,
};

typedef struct {
    uint pixels[LOADED_COUNT];
    uint halved[LOADED_COUNT];
    uint contrastWords[SCORED_WORDS * SCORED_HEIGHT];
    ushort candidates[SCORED_WIDTH * SCORED_HEIGHT]; // y * SCORED_WIDTH + x, in no particular order
    uint candidateCount;
} ScoredTile;

/// A byte for each scored pixel: one more than a corner's score, or 0 for no corner.
DEVICE LOCAL uchar* contrastsOf(LOCAL ScoredTile* scored) { return (LOCAL uchar*)scored->contrastWords; }

/// Pixels outside the level get other pixels' values; no score that counts reads them.
DEVICE void loadCornerTile(GLOBAL const uchar* pyramid, Level level, CornerTile tile,
                           LOCAL ScoredTile* scored) {
    enum { LOADS = (LOADED_COUNT + CORNER_THREADS - 1) / CORNER_THREADS };
    uint words[LOADS];
    UNROLL
    for (int i = 0; i < LOADS; ++i) {
        const uint index = i * CORNER_THREADS + threadIndex();
        const int x = clamp(tile.x - 4 + 4 * (int)(index % LOADED_WORDS), 0, (level.width - 1) & ~3);
        const int y = clamp(tile.y - 3 + (int)(index / LOADED_WORDS), 0, level.height - 1);
        words[i] = *(GLOBAL const uint*)(pyramid + (level.origin + y * level.pitch + x));
    }
    UNROLL
    for (int i = 0; i < LOADS; ++i) {
        const int index = i * CORNER_THREADS + threadIndex();
        if (index < LOADED_COUNT) {
            scored->pixels[index] = words[i];
            scored->halved[index] = halvedPixels(words[i]);
        }
    }
}

/// Bit 8 * column + row is set for each pixel of a thread's word and rows that passes the quick test.
DEVICE uint quickTest(LOCAL const uint* firstCentre, int ringSize, int threshold) {
    if (threshold == 0)
        return ((1U << ROWS_PER_THREAD) - 1) * 0x01010101U;
    uint passed = 0;
    UNROLL
    for (int row = 0; row < ROWS_PER_THREAD; ++row)
        passed |=
            mayBeCorners(firstCentre + row * LOADED_WORDS, LOADED_WORDS, ringSize, threshold) >> (7 - row);
    return passed;
}

/// Scores all that a corner at least `margin` inside the level needs. It ends with a barrier, and has one
/// before it reads any local memory.
DEVICE void scoreTile(GLOBAL const uchar* pyramid, Level level, CornerTile tile, int margin, int ringSize,
                      int threshold, LOCAL ScoredTile* scored) {
    loadCornerTile(pyramid, level, tile, scored);
    UNROLL
    for (int row = 0; row < ROWS_PER_THREAD; ++row)
        scored->contrastWords[row * CORNER_THREADS + threadIndex()] = 0;
    if (threadIndex() == 0)
        scored->candidateCount = 0;
    syncGroup();

    const int word = threadIndex() % SCORED_WORDS;
    const int top = threadIndex() / SCORED_WORDS * ROWS_PER_THREAD;
    uint passed = 0;
    if (tile.x + 4 * word <= level.width - margin && tile.y + top <= level.height - margin)
        passed = quickTest(scored->halved + (top + 3) * LOADED_WORDS + word + 1, ringSize, threshold);
    if (passed) {
        uint next = atomic_add(&scored->candidateCount, popcount(passed));
        do {
            const int bit = 31 - clz(passed);
            passed ^= 1U << bit;
            scored->candidates[next++] = (top + bit % 8) * SCORED_WIDTH + 4 * word + bit / 8;
        } while (passed);
    }
    syncGroup();

    const uint count = scored->candidateCount;
    for (uint i = threadIndex(); i < count; i += CORNER_THREADS) {
        const int index = scored->candidates[i];
        const int x = index % SCORED_WIDTH;
        const int y = index / SCORED_WIDTH;
        const int score = fastScore((LOCAL const uchar*)scored->pixels + (y + 3) * (4 * LOADED_WORDS) + x + 4,
                                    4 * LOADED_WORDS, ringSize, threshold);
        const bool hasRing = tile.x + x >= FAST_MARGIN && tile.x + x < level.width - FAST_MARGIN &&
                             tile.y + y >= FAST_MARGIN && tile.y + y < level.height - FAST_MARGIN;
        if (score >= threshold && hasRing)
            contrastsOf(scored)[index] = score + 1;
    }
    syncGroup();
}

/// Whether a scored pixel is the tile's own, and at least `margin` inside the level.
DEVICE bool isInTile(int index, Level level, CornerTile tile, int margin) {
    const int x = index % SCORED_WIDTH;
    const int y = index / SCORED_WIDTH;
    return x >= max(margin - tile.x, 1) && x < min(level.width - margin - tile.x, CORNER_TILE_WIDTH + 1) &&
           y >= 1 && y < min(level.height - margin - tile.y, CORNER_TILE_HEIGHT + 1);
}

DEVICE bool beatsNeighbours(LOCAL const uchar* contrast) {
    // Stock OpenCV gives other pixels a score of 0, so a corner of that score beats none.
    int best = max((int)max(contrast[-1], contrast[1]), 1);
    UNROLL
    for (int dx = -1; dx <= 1; ++dx)
        best = max(best, (int)max(contrast[dx - SCORED_WIDTH], contrast[dx + SCORED_WIDTH]));
    return *contrast > best;
}

/// Where a scored pixel is in its level's buffer.
DEVICE int offsetOfScored(int index, Level level, CornerTile tile) {
    return level.origin + (tile.y + index / SCORED_WIDTH) * level.pitch + tile.x + index % SCORED_WIDTH;
}
