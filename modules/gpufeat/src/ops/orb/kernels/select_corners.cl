// One group for each level: keeps the shortlist's best by response, with all ties, and lists their indices
// by band of the image, top first. orientCorners finishes the order inside each band.

#include "ops/orb/kernels/corners.h"
#include "primitives/group/kernels/selection.cl"

// Corners that a thread reads before it uses any, so that the reads overlap.
enum { SELECT_BATCH = 8, SELECT_STRIDE = SELECT_BATCH * CORNER_THREADS };

/// One level's part of the lists.
typedef struct {
    CornerLevel level;
    GLOBAL CornerTally* tally;
    GLOBAL const RankedCorner* corners;
    Offset firstSlot;
    int count;
    int assured;
} Shortlist;

DEVICE Shortlist shortlistOf(int level, GLOBAL const CornerLevel* levels, GLOBAL CornerTally* tallies,
                             GLOBAL const RankedCorner* shortlists, CornerParams p) {
    GLOBAL CornerTally* tally = tallies + groupY() * p.levelCount + level;
    const Offset firstSlot = groupY() * p.slotStride + levels[level].firstSlot;
    const Shortlist list = {levels[level],           tally,
                            shortlists + firstSlot,  firstSlot,
                            (int)tally->shortlisted, (int)tally->assured};
    return list;
}

typedef struct {
    uint keys[SELECT_BATCH]; // above any response's if assured; 0, below any, past the end of the list
    RankedCorner corners[SELECT_BATCH];
} CornerBatch;

DEVICE CornerBatch loadCornerBatch(Shortlist list, int first) {
    CornerBatch batch;
    UNROLL
    for (int i = 0; i < SELECT_BATCH; ++i) {
        const int index = first + i * CORNER_THREADS;
        batch.corners[i] = list.corners[min(index, list.count - 1)];
        // With a choice instead of masks, each read would be inside a branch and wait for the one before.
        batch.keys[i] = (orderedKey(batch.corners[i].response) | -(uint)(index < list.assured)) &
                        -(uint)(index < list.count);
    }
    return batch;
}

/// Ranks the corners of all levels: by response, and then in the order of the results.
/// @param firstPixel How many pixels the earlier levels have.
DEVICE SelectionKey strengthOf(RankedCorner corner, CornerLevel level, uint firstPixel) {
    const uint row = corner.position >> level.columnBits;
    const uint column = corner.position - (row << level.columnBits);
    return keyOfItem(corner.response, firstPixel + row * level.pixels.width + column);
}

/// Counts the corners that reach both bounds by band, in `bins`. If it `lists`, each bin's count is
/// the next corner's place in `selections`.
DEVICE void countByBand(Shortlist list, uint lowestKey, SelectionKey lowestStrength, uint firstPixel,
                        LOCAL uint* bins, bool lists, GLOBAL uint* selections) {
    for (int first = threadIndex(); first < list.count; first += SELECT_STRIDE) {
        const CornerBatch batch = loadCornerBatch(list, first);
        UNROLL
        for (int i = 0; i < SELECT_BATCH; ++i) {
            if (batch.keys[i] < lowestKey ||
                strengthOf(batch.corners[i], list.level, firstPixel) < lowestStrength)
                continue;
            const uint place = atomic_inc(&bins[batch.corners[i].position >> list.level.bandShift]);
            if (lists)
                selections[list.firstSlot + place] = first + i * CORNER_THREADS;
        }
    }
}

/// Lists those corners band by band. The bins must be clear. The last thread gets their count.
DEVICE uint listByBand(Shortlist list, uint lowestKey, SelectionKey lowestStrength, uint firstPixel,
                       GLOBAL uint* selections, LOCAL SelectionMemory* memory) {
    countByBand(list, lowestKey, lowestStrength, firstPixel, memory->bins, false, selections);
    syncGroup();
    const int inBand = memory->bins[threadIndex()];
    const int beforeBand = groupExclusiveSum(inBand, memory->scratch);
    memory->bins[threadIndex()] = beforeBand;
    list.tally->bandEnds[threadIndex()] = beforeBand + inBand;
    syncGroup();
    countByBand(list, lowestKey, lowestStrength, firstPixel, memory->bins, true, selections);
    return beforeBand + inBand;
}

KERNEL(selectCorners, CORNER_THREADS)(GLOBAL const CornerLevel* levels, GLOBAL CornerTally* tallies,
                                      GLOBAL const RankedCorner* shortlists, GLOBAL uint* selections,
                                      CornerParams p) {
    SHARED SelectionMemory memory;
    const Shortlist list = shortlistOf(groupX(), levels, tallies, shortlists, p);
    Selection best = startSelection(list.level.quota, 32, list.count > list.level.quota, &memory);
    while (!best.isDone) {
        for (int first = threadIndex(); first < list.count; first += SELECT_STRIDE) {
            const CornerBatch batch = loadCornerBatch(list, first);
            UNROLL
            for (int i = 0; i < SELECT_BATCH; ++i)
                if (batch.keys[i])
                    countKey(best, batch.keys[i], memory.bins);
        }
        best = finishRound(best, &memory);
    }
    const uint lowestKey = max((uint)best.bound, 1U);
    const uint selected = listByBand(list, lowestKey, 0, 0, selections, &memory);
    if (threadIndex() == CORNER_THREADS - 1) {
        list.tally->lowestKey = lowestKey;
        list.tally->selected = selected;
    }
}

/// If an image's levels have selected more than `capacity` corners, this drops the weakest of them all. Every
/// group finds the cut for itself, and then lists its own level again.
KERNEL(dropWeakestCorners, CORNER_THREADS)(GLOBAL const CornerLevel* levels, GLOBAL CornerTally* tallies,
                                           GLOBAL const RankedCorner* shortlists, GLOBAL uint* selections,
                                           CornerParams p, int capacity) {
    SHARED SelectionMemory memory;
    int total = 0;
    for (int level = 0; level < p.levelCount; ++level)
        total += tallies[groupY() * p.levelCount + level].selected;
    if (total <= capacity)
        return;

    uint ownFirstPixel = 0;
    Selection strongest = startSelection(capacity, 64, true, &memory);
    do {
        uint firstPixel = 0;
        for (int level = 0; level < p.levelCount; ++level) {
            const Shortlist list = shortlistOf(level, levels, tallies, shortlists, p);
            for (int first = threadIndex(); first < list.count; first += SELECT_STRIDE) {
                const CornerBatch batch = loadCornerBatch(list, first);
                UNROLL
                for (int i = 0; i < SELECT_BATCH; ++i)
                    if (batch.keys[i] >= list.tally->lowestKey)
                        countKey(strongest, strengthOf(batch.corners[i], list.level, firstPixel),
                                 memory.bins);
            }
            ownFirstPixel = level == groupX() ? firstPixel : ownFirstPixel;
            firstPixel += list.level.pixels.width * list.level.pixels.height;
        }
        strongest = finishRound(strongest, &memory);
    } while (!strongest.isDone);

    const Shortlist own = shortlistOf(groupX(), levels, tallies, shortlists, p);
    const uint kept =
        listByBand(own, own.tally->lowestKey, strongest.bound, ownFirstPixel, selections, &memory);
    if (threadIndex() == CORNER_THREADS - 1)
        own.tally->dropped = own.tally->selected - kept;
}
