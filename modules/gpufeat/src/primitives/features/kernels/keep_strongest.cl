// Copies each image's keypoints into results that may have less room. It keeps their order, and drops those
// with the lowest responses. Every group finds the cut for itself, so that none waits for another.

#include "primitives/features/kernels/feature_block.h"
#include "primitives/features/kernels/lists.cl"
#include "primitives/group/kernels/selection.cl"

/// The grid's second axis is the image.
KERNEL(keepStrongest, SELECTION_THREADS)(GLOBAL const uchar* all, FeatureLayout from, GLOBAL uchar* results,
                                         FeatureLayout to) {
    SHARED SelectionMemory memory;
    all += from.firstImage + groupY() * from.imageStride;
    results += to.firstImage + groupY() * to.imageStride;
    const ListSummary summary = *(GLOBAL const ListSummary*)all;
    GLOBAL const KeypointRow* rows = (GLOBAL const KeypointRow*)(all + from.keypoints);
    GLOBAL KeypointRow* kept = (GLOBAL KeypointRow*)(results + to.keypoints);
    if (groupX() + threadIndex() == 0)
        *(GLOBAL ListSummary*)results = summaryOfList(summary.total, to.capacity);

    const int fitting = summary.count <= to.capacity ? summary.count : 0;
    for (int i = groupX() * SELECTION_THREADS + threadIndex(); i < fitting;
         i += groupsInX() * SELECTION_THREADS)
        kept[i] = rows[i];
    if (fitting == summary.count)
        return;

    Selection strongest = startSelection(to.capacity, 64, true, &memory);
    do {
        UNROLL_BY(8)
        for (int i = threadIndex(); i < summary.count; i += SELECTION_THREADS)
            countKey(strongest, keyOfItem(rows[i].response, i), memory.bins);
        strongest = finishRound(strongest, &memory);
    } while (!strongest.isDone);

    const int share = summary.count / groupsInX() + 1;
    const int begin = min(groupX() * share, summary.count);
    const int end = min(begin + share, summary.count);
    int place = 0;
    UNROLL_BY(8)
    for (int i = threadIndex(); i < begin; i += SELECTION_THREADS)
        place += keyOfItem(rows[i].response, i) >= strongest.bound;
    place = groupSum(place, SELECTION_THREADS, memory.scratch);
    for (int first = begin; first < end; first += SELECTION_THREADS) {
        const int i = first + threadIndex();
        const int isKept = i < end && keyOfItem(rows[i].response, i) >= strongest.bound;
        const int earlier = groupExclusiveSum(isKept, memory.scratch);
        if (isKept)
            kept[place + earlier] = rows[i];
        place += groupSum(isKept, SELECTION_THREADS, memory.scratch);
    }
}
