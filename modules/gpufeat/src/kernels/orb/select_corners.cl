// One group for each level: keeps the shortlist's best by response, with all ties, and lists their indices
// by band of the image, top first. orientCorners finishes the order inside each band.

#include "kernels/group.cl"
#include "kernels/orb/corners.h"

BEGIN_SHARED_TYPES

// Corners that a thread reads before it uses any, so that the reads overlap.
enum { SELECT_BATCH = 8, SELECT_STRIDE = SELECT_BATCH * CORNER_THREADS };

typedef struct {
    uint keys[SELECT_BATCH]; // above any response's if assured; 0, below any, past the end of the list
    uint positions[SELECT_BATCH];
} CornerBatch;

DEVICE CornerBatch loadCornerBatch(GLOBAL const RankedCorner* shortlist, int first, int count, int assured) {
    CornerBatch batch;
    UNROLL
    for (int i = 0; i < SELECT_BATCH; ++i) {
        const int index = first + i * CORNER_THREADS;
        const RankedCorner corner = shortlist[min(index, count - 1)];
        // With a choice instead of masks, each read would be inside a branch and wait for the one before.
        batch.keys[i] = (orderedKey(corner.response) | -(uint)(index < assured)) & -(uint)(index < count);
        batch.positions[i] = corner.position;
    }
    return batch;
}

KERNEL(selectCorners, CORNER_THREADS)(GLOBAL const CornerLevel* levels, GLOBAL CornerTally* tallies,
                                      GLOBAL const RankedCorner* shortlists, GLOBAL uint* selections,
                                      CornerParams p) {
    SHARED uint bins[SELECTION_BINS];
    SHARED int scratch[CORNER_THREADS];
    SHARED Cut sharedCut;

    const CornerLevel level = levels[groupX()];
    GLOBAL CornerTally* tally = tallies + groupY() * p.levelCount + groupX();
    const int count = tally->shortlisted;
    const int assured = tally->assured;
    const Offset firstSlot = groupY() * p.slotStride + level.firstSlot;
    GLOBAL const RankedCorner* shortlist = shortlists + firstSlot;
    bins[threadIndex()] = 0;
    syncGroup();

    // A radix selection finds the quota-th largest key, a byte at a time. With too few it stays 0.
    uint lowestKey = 0;
    int rank = level.quota;
    const int competing = count > level.quota ? count : 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        for (int first = threadIndex(); first < competing; first += SELECT_STRIDE) {
            const CornerBatch batch = loadCornerBatch(shortlist, first, count, assured);
            UNROLL
            for (int i = 0; i < SELECT_BATCH; ++i)
                if (batch.keys[i] && (batch.keys[i] ^ lowestKey) >> shift < SELECTION_BINS)
                    atomic_inc(&bins[(batch.keys[i] >> shift) % SELECTION_BINS]);
        }
        syncGroup();
        const int binCount = bins[SELECTION_BINS - 1 - threadIndex()];
        bins[SELECTION_BINS - 1 - threadIndex()] = 0;
        const Cut cut = findCut(binCount, rank, scratch, &sharedCut);
        lowestKey |= (uint)cut.bin << shift;
        rank = cut.rankInBin;
    }
    lowestKey = max(lowestKey, 1U);

    for (int first = threadIndex(); first < count; first += SELECT_STRIDE) {
        const CornerBatch batch = loadCornerBatch(shortlist, first, count, assured);
        UNROLL
        for (int i = 0; i < SELECT_BATCH; ++i)
            if (batch.keys[i] >= lowestKey)
                atomic_inc(&bins[batch.positions[i] >> level.bandShift]);
    }
    syncGroup();
    const int inBand = bins[threadIndex()];
    const int beforeBand = groupExclusiveSum(inBand, scratch);
    bins[threadIndex()] = beforeBand;
    tally->bandEnds[threadIndex()] = beforeBand + inBand;
    if (threadIndex() == CORNER_THREADS - 1)
        tally->selected = beforeBand + inBand;
    syncGroup();

    for (int first = threadIndex(); first < count; first += SELECT_STRIDE) {
        const CornerBatch batch = loadCornerBatch(shortlist, first, count, assured);
        UNROLL
        for (int i = 0; i < SELECT_BATCH; ++i)
            if (batch.keys[i] >= lowestKey)
                selections[firstSlot + atomic_inc(&bins[batch.positions[i] >> level.bandShift])] =
                    first + i * CORNER_THREADS;
    }
}

END_SHARED_TYPES
