// A group for each tile lists the FAST corners of each of its rows from left to right, and counts them.

#include "ops/fast/kernels/fast.h"
#include "primitives/segment_test/kernels/corner_tile.cl"

enum { MARK_WORDS = SCORED_WIDTH / 32 };

/// A bit for each scored pixel, which is set for the corners that are kept.
typedef struct {
    uint bits[SCORED_HEIGHT * MARK_WORDS];
    uint count;
} TileMarks;

/// How many marks a row has to the left of column x.
DEVICE int marksBefore(LOCAL const TileMarks* marks, int y, int x) {
    int count = 0;
    UNROLL
    for (int i = 0; i < MARK_WORDS; ++i) {
        const uint word = marks->bits[y * MARK_WORDS + i];
        count += popcount(i < x / 32 ? word : i == x / 32 ? word & ((1U << x % 32) - 1) : 0);
    }
    return count;
}

DEVICE void fillSegments(GLOBAL const uchar* images, GLOBAL const uchar* masks, GLOBAL uchar* allSegments,
                         SegmentParams p, int ringSize, LOCAL ScoredTile* scored, LOCAL TileMarks* marks) {
    const int across = p.segments.tilesAcross;
    const int band = groupX() / across;
    const int column = groupX() - band * across;
    const CornerTile tile = {0, column * CORNER_TILE_WIDTH, band * CORNER_TILE_HEIGHT + FAST_MARGIN - 1};
    if (threadIndex() < SCORED_HEIGHT * MARK_WORDS)
        marks->bits[threadIndex()] = 0;
    if (threadIndex() == 0)
        marks->count = 0;
    scoreTile(images + p.images.first + groupY() * p.images.imageStride, p.images.level, tile, FAST_MARGIN,
              ringSize, p.threshold, scored);

    LOCAL const uchar* contrasts = contrastsOf(scored);
    LOCAL ushort* kept = (LOCAL ushort*)scored; // over the pixels, which have been scored
    const uint candidateCount = scored->candidateCount;
    for (uint i = threadIndex(); i < candidateCount; i += CORNER_THREADS) {
        const int index = scored->candidates[i];
        if (!contrasts[index] || !isInTile(index, p.images.level, tile, FAST_MARGIN) ||
            (p.suppresses && !beatsNeighbours(contrasts + index)))
            continue;
        if (p.hasMask && !masks[p.masks.first + groupY() * p.masks.imageStride +
                                offsetOfScored(index, p.masks.level, tile)])
            continue;
        atomic_or(&marks->bits[index / 32], 1U << index % 32);
        kept[atomic_inc(&marks->count)] = index;
    }
    syncGroup();

    GLOBAL uchar* segments = allSegments + groupY() * p.segments.imageStride;
    const int firstSegment = band * CORNER_TILE_HEIGHT * across + column;
    if (threadIndex() == CORNER_THREADS - 1)
        ((GLOBAL int*)segments)[groupX()] = marks->count;
    // The last threads have the fewest corners.
    const int row = CORNER_THREADS - 1 - threadIndex();
    if (row < CORNER_TILE_HEIGHT)
        ((GLOBAL int*)(segments + p.segments.segmentCounts))[firstSegment + row * across] =
            marksBefore(marks, row + 1, SCORED_WIDTH);
    for (uint i = threadIndex(); i < marks->count; i += CORNER_THREADS) {
        const int index = kept[i];
        const int x = index % SCORED_WIDTH;
        const int y = index / SCORED_WIDTH;
        // Stock OpenCV scores corners only in order to suppress them.
        const SegmentCorner corner = {(uchar)x, (uchar)(p.suppresses ? contrasts[index] - 1 : 0)};
        const Offset slot =
            (Offset)(firstSegment + (y - 1) * across) * SEGMENT_SLOTS + marksBefore(marks, y, x);
        ((GLOBAL SegmentCorner*)(segments + p.segments.corners))[slot] = corner;
    }
}

#define SEGMENT_KERNEL(name, ringSize)                                                                       \
    KERNEL(name, CORNER_THREADS)(GLOBAL const uchar* images, GLOBAL const uchar* masks,                      \
                                 GLOBAL uchar* segments, SegmentParams p) {                                  \
        SHARED ScoredTile scored;                                                                            \
        SHARED TileMarks marks;                                                                              \
        fillSegments(images, masks, segments, p, ringSize, &scored, &marks);                                 \
    }

SEGMENT_KERNEL(fillSegments8, 8)
SEGMENT_KERNEL(fillSegments12, 12)
SEGMENT_KERNEL(fillSegments16, 16)
