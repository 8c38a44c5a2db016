#pragma once

// Finds a pair's sets of descriptors and their counts.

#include "ops/matching/kernels/matching.h"

DEVICE Offset rowOffset(RowLayout layout, int set, int row) {
    return layout.first + set * layout.setStride + row * layout.step;
}

DEVICE Offset reducedRowOf(SideLayout side, int set, int row) {
    return side.firstReduced + (Offset)set * side.capacity + row;
}

/// Without a table, pair i has set i of each side.
DEVICE int setOfPair(GLOBAL const int* pairs, SideLayout side, int pair) {
    return pairs ? pairs[2 * pair + side.pairColumn] : pair;
}

DEVICE ListSummary summaryOfSet(GLOBAL const uchar* summaries, SideLayout side, int set) {
    ListSummary summary = {side.capacity, STATUS_COMPLETE, side.capacity, side.capacity};
    if (summaries)
        summary = *(GLOBAL const ListSummary*)(summaries + rowOffset(side.summaries, set, 0));
    return summary;
}

DEVICE ListSummary summaryOfPair(GLOBAL const uchar* summaries, GLOBAL const int* pairs, SideLayout side,
                                 int pair) {
    return summaryOfSet(summaries, side, setOfPair(pairs, side, pair));
}
