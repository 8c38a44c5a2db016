// FAST corners that beat their eight neighbours, on every level, in no particular order.

#include "ops/orb/kernels/corners.h"
#include "primitives/segment_test/kernels/corner_tile.cl"

enum { MOST_TILE_CORNERS = CORNER_TILE_WIDTH * CORNER_TILE_HEIGHT / 4 };

KERNEL(findCorners, CORNER_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const uchar* masks,
                                    GLOBAL const CornerLevel* levels, GLOBAL const CornerTile* tiles,
                                    GLOBAL CornerTally* tallies, GLOBAL uint* positions,
                                    GLOBAL uchar* cornerScores, CornerParams p) {
    SHARED ScoredTile scored;
    SHARED ushort corners[MOST_TILE_CORNERS];
    SHARED uint cornersByScore[SELECTION_BINS];
    SHARED uint cornerCount;
    SHARED uint firstFound;
    LOCAL const uchar* contrasts = contrastsOf(&scored);

    const CornerTile tile = tiles[groupX()];
    const CornerLevel level = levels[tile.level];
    cornersByScore[threadIndex()] = 0;
    if (threadIndex() == 0)
        cornerCount = 0;
    scoreTile(pyramids + groupY() * p.pyramidStride, level.pixels, tile, level.margin, 16, p.threshold,
              &scored);

    for (uint i = threadIndex(); i < scored.candidateCount; i += CORNER_THREADS) {
        const int index = scored.candidates[i];
        if (!isInTile(index, level.pixels, tile, level.margin) || !beatsNeighbours(contrasts + index))
            continue;
        if (p.hasMask && !masks[groupY() * p.pyramidStride + offsetOfScored(index, level.pixels, tile)])
            continue;
        corners[atomic_inc(&cornerCount)] = index;
        atomic_inc(&cornersByScore[contrasts[index] - 1]);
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
        cornerScores[slot] = contrasts[index] - 1;
    }
}
