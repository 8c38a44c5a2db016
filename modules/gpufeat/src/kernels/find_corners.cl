// FAST corners that beat their eight neighbours, on every level, in no particular order. A quick test on
// all pixels leaves a list of a few percent of them, so that no thread idles while those are scored.

#include "kernels/corners.h"
#include "kernels/fast_score.cl"

BEGIN_SHARED_TYPES

enum {
    SCORED_WIDTH = 128,
    SCORED_HEIGHT = CORNER_TILE_HEIGHT + 2,
    SCORED_WORDS = SCORED_WIDTH / 4,
    ROWS_PER_THREAD = SCORED_WORDS * SCORED_HEIGHT / CORNER_THREADS,
    // The loaded pixels reach a word to each side of the scored ones, and three rows.
    LOADED_WORDS = SCORED_WORDS + 2,
    LOADED_HEIGHT = SCORED_HEIGHT + 6,
    LOADED_COUNT = LOADED_WORDS * LOADED_HEIGHT,
    MOST_TILE_CORNERS = CORNER_TILE_WIDTH * CORNER_TILE_HEIGHT / 4,
};

/// Pixels outside the level get other pixels' values; no score that counts reads them.
DEVICE void loadCornerTile(GLOBAL const uchar* pyramid, Level level, CornerTile tile, LOCAL uint* pixels,
                           LOCAL uint* halved) {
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
            pixels[index] = words[i];
            halved[index] = halvedPixels(words[i]);
        }
    }
}

/// Bit 8 * column + row is set for each pixel of a thread's word and rows that passes the quick test.
DEVICE uint quickTest(LOCAL const uint* firstCentre, int threshold) {
    uint passed = 0;
    UNROLL
    for (int row = 0; row < ROWS_PER_THREAD; ++row) {
        LOCAL const uint* centre = firstCentre + row * LOADED_WORDS;
        LOCAL const uint* above = centre - 2 * LOADED_WORDS;
        LOCAL const uint* below = centre + 2 * LOADED_WORDS;
        const uint ends[8] = {centre[-3 * LOADED_WORDS],
                              centre[3 * LOADED_WORDS],
                              bytesAcross(centre[-1], centre[0], 1),
                              bytesAcross(centre[0], centre[1], 3),
                              bytesAcross(above[-1], above[0], 2),
                              bytesAcross(below[0], below[1], 2),
                              bytesAcross(above[0], above[1], 2),
                              bytesAcross(below[-1], below[0], 2)};
        passed |= mayBeCorners(centre[0], ends, threshold) >> (7 - row);
    }
    return passed;
}

DEVICE bool beatsNeighbours(LOCAL const uchar* score) {
    int best = max(score[-1], score[1]);
    UNROLL
    for (int dx = -1; dx <= 1; ++dx)
        best = max(best, (int)max(score[dx - SCORED_WIDTH], score[dx + SCORED_WIDTH]));
    return *score > best;
}

KERNEL(findCorners, CORNER_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const uchar* masks,
                                    GLOBAL const CornerLevel* levels, GLOBAL const CornerTile* tiles,
                                    GLOBAL CornerTally* tallies, GLOBAL uint* positions,
                                    GLOBAL uchar* cornerScores, CornerParams p) {
    SHARED uint pixels[LOADED_COUNT];
    SHARED uint halved[LOADED_COUNT];
    SHARED uint scoreWords[SCORED_WORDS * SCORED_HEIGHT];
    SHARED ushort candidates[SCORED_WIDTH * SCORED_HEIGHT];
    SHARED ushort corners[MOST_TILE_CORNERS];
    SHARED uint cornersByScore[SELECTION_BINS];
    SHARED uint candidateCount;
    SHARED uint cornerCount;
    SHARED uint firstFound;
    LOCAL uchar* scores = (LOCAL uchar*)scoreWords;

    const CornerTile tile = tiles[groupX()];
    const CornerLevel level = levels[tile.level];
    const int width = level.pixels.width;
    const int height = level.pixels.height;
    loadCornerTile(pyramids + groupY() * p.pyramidStride, level.pixels, tile, pixels, halved);
    UNROLL
    for (int row = 0; row < ROWS_PER_THREAD; ++row)
        scoreWords[row * CORNER_THREADS + threadIndex()] = 0;
    cornersByScore[threadIndex()] = 0;
    if (threadIndex() == 0)
        candidateCount = cornerCount = 0;
    syncGroup();

    const int word = threadIndex() % SCORED_WORDS;
    const int top = threadIndex() / SCORED_WORDS * ROWS_PER_THREAD;
    uint passed = 0;
    if (tile.x + 4 * word <= width - level.margin && tile.y + top <= height - level.margin)
        passed = quickTest(halved + (top + 3) * LOADED_WORDS + word + 1, p.threshold);
    if (passed) {
        uint next = atomic_add(&candidateCount, popcount(passed));
        do {
            const int bit = 31 - clz(passed);
            passed ^= 1U << bit;
            candidates[next++] = (top + bit % 8) * SCORED_WIDTH + 4 * word + bit / 8;
        } while (passed);
    }
    syncGroup();

    for (uint i = threadIndex(); i < candidateCount; i += CORNER_THREADS) {
        const int x = candidates[i] % SCORED_WIDTH;
        const int y = candidates[i] / SCORED_WIDTH;
        const int score =
            fastScore((LOCAL const uchar*)pixels + (y + 3) * (4 * LOADED_WORDS) + x + 4, 4 * LOADED_WORDS);
        const bool hasRing =
            tile.x + x >= 3 && tile.x + x < width - 3 && tile.y + y >= 3 && tile.y + y < height - 3;
        if (score >= p.threshold && hasRing)
            scores[candidates[i]] = score;
    }
    syncGroup();

    const int left = max(level.margin - tile.x, 1);
    const int right = min(width - level.margin - tile.x, CORNER_TILE_WIDTH + 1);
    const int bottom = min(height - level.margin - tile.y, CORNER_TILE_HEIGHT + 1);
    for (uint i = threadIndex(); i < candidateCount; i += CORNER_THREADS) {
        const int index = candidates[i];
        const int x = index % SCORED_WIDTH;
        const int y = index / SCORED_WIDTH;
        if (x < left || x >= right || y < 1 || y >= bottom || !beatsNeighbours(scores + index))
            continue;
        if (p.hasMask && !masks[groupY() * p.pyramidStride +
                                (level.pixels.origin + (tile.y + y) * level.pixels.pitch + tile.x + x)])
            continue;
        corners[atomic_inc(&cornerCount)] = index;
        atomic_inc(&cornersByScore[scores[index]]);
    }
    syncGroup();

    GLOBAL CornerTally* tally = tallies + groupY() * p.levelCount + tile.level;
    if (threadIndex() == 0 && cornerCount)
        firstFound = atomic_add(&tally->found, cornerCount);
    if (cornersByScore[threadIndex()])
        atomic_add(&tally->cornersByScore[threadIndex()], cornersByScore[threadIndex()]);
    syncGroup();

    for (uint i = threadIndex(); i < cornerCount; i += CORNER_THREADS) {
        const Offset slot = groupY() * p.slotStride + (level.firstSlot + firstFound + i);
        const int index = corners[i];
        positions[slot] =
            ((uint)(tile.y + index / SCORED_WIDTH) << level.columnBits) | (tile.x + index % SCORED_WIDTH);
        cornerScores[slot] = scores[index];
    }
}

END_SHARED_TYPES
