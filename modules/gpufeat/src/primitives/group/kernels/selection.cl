#pragma once

// Radix selection finds the largest `rank` keys of a list, a byte at a time from the top. Each round counts
// the undecided keys by their next byte, and finds the bin that holds the rank-th largest:
//
//     Selection best = startSelection(rank, 32, length > rank, &memory);
//     while (!best.isDone) {
//         for (int i = threadIndex(); i < length; i += SELECTION_THREADS)
//             countKey(best, keys[i], memory.bins);
//         best = finishRound(best, &memory);
//     }
//
// The selected keys are then those at or above `bound`. Keys that equal the rank-th are among them.

#include "primitives/group/kernels/scan.cl"
#include "primitives/group/kernels/selection.h"
#include "primitives/numbers/kernels/ordered_keys.cl"

typedef Offset SelectionKey;

typedef struct {
    SelectionKey bound; // its bytes from `shift` down are still zero
    int rank;           // among the undecided keys
    int shift;          // of the byte that the next round counts by
    int isDone;
} Selection;

/// The bin that holds the rank-th largest item of a histogram, or bin 0 if there are fewer.
typedef struct {
    int bin;
    int rankInBin;
    int inBin;
} Cut;

typedef struct {
    uint bins[SELECTION_BINS];
    int scratch[SELECTION_THREADS];
    Cut cut;
} SelectionMemory;

/// A key that sorts by `value`, and then by falling `index`.
DEVICE SelectionKey keyOfItem(float value, uint index) {
    return (SelectionKey)orderedKey(value) << 32 | (uint)~index;
}

/// @param isNeeded False selects every key at once.
DEVICE Selection selectionOf(int rank, int keyBits, bool isNeeded) {
    const Selection selection = {0, rank, keyBits - 8, !isNeeded};
    return selection;
}

DEVICE bool isUndecided(Selection selection, SelectionKey key) {
    return (key ^ selection.bound) >> selection.shift >> 8 == 0;
}

DEVICE int binOfKey(Selection selection, SelectionKey key) { return (int)(key >> selection.shift) & 255; }

DEVICE Selection narrowedTo(Selection selection, Cut cut) {
    const Selection narrowed = {selection.bound | (SelectionKey)cut.bin << selection.shift, cut.rankInBin,
                                selection.shift - 8, selection.shift == 0 || cut.inBin <= cut.rankInBin};
    return narrowed;
}

/// By one thread.
DEVICE Cut findCutAlone(LOCAL const uint* bins, int rank) {
    int bin = SELECTION_BINS - 1;
    for (; bin > 0 && (int)bins[bin] < rank; --bin)
        rank -= bins[bin];
    const Cut cut = {bin, rank, (int)bins[bin]};
    return cut;
}

// The rest is for a whole group of SELECTION_THREADS.

/// The bin that a thread looks after.
DEVICE int binOfThread(void) { return SELECTION_BINS - 1 - threadIndex(); }

/// Each thread brings the count of its bin. Another call must wait for a barrier.
DEVICE Cut findCut(int count, int rank, LOCAL SelectionMemory* memory) {
    const int above = groupExclusiveSum(count, memory->scratch);
    if (above < rank && (rank - above <= count || binOfThread() == 0)) {
        const Cut cut = {binOfThread(), rank - above, count};
        memory->cut = cut;
    }
    syncGroup();
    return memory->cut;
}

/// The same as selectionOf(), and clears the bins.
DEVICE Selection startSelection(int rank, int keyBits, bool isNeeded, LOCAL SelectionMemory* memory) {
    memory->bins[threadIndex()] = 0;
    syncGroup();
    return selectionOf(rank, keyBits, isNeeded);
}

DEVICE void countKey(Selection selection, SelectionKey key, LOCAL uint* bins) {
    if (isUndecided(selection, key))
        atomic_inc(&bins[binOfKey(selection, key)]);
}

/// It leaves the bins cleared.
DEVICE Selection finishRound(Selection selection, LOCAL SelectionMemory* memory) {
    syncGroup();
    const int count = memory->bins[binOfThread()];
    memory->bins[binOfThread()] = 0;
    return narrowedTo(selection, findCut(count, selection.rank, memory));
}
