// Sorts the kept keypoints by band, and writes the summary.

#include "ops/sift/kernels/keypoint_limit.cl"
#include "primitives/features/kernels/lists.cl"

KERNEL(bandKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* oriented,
                                    GLOBAL BandEntry* banded, GLOBAL uchar* features, SiftParams p) {
    enum { BANDS_EACH = LIST_BANDS / LIST_THREADS };
    SHARED SelectionMemory memory;
    SHARED int beforeBand[LIST_BANDS];
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    GLOBAL const OrientedTally* list = finalList(tally, p.listCapacity);
    const int count = orientedCount(list);

    // Every group sums the bands for itself, which saves a launch.
    int inBand[BANDS_EACH];
    int sum = 0;
    UNROLL
    for (int i = 0; i < BANDS_EACH; ++i) {
        inBand[i] = list->byBand[threadIndex() * BANDS_EACH + i];
        sum += inBand[i];
    }
    sum = groupExclusiveSum(sum, memory.scratch);
    UNROLL
    for (int i = 0; i < BANDS_EACH; ++i) {
        beforeBand[threadIndex() * BANDS_EACH + i] = sum;
        if (groupX() == 0)
            tally->beforeBand[threadIndex() * BANDS_EACH + i] = sum;
        sum += inBand[i];
    }
    if (groupX() == 0 && threadIndex() == LIST_THREADS - 1) {
        tally->beforeBand[LIST_BANDS] = sum;
        ListSummary summary = summaryOfList(sum, p.features.capacity);
        summary.total = max(sum, (int)tally->denseTotal);
        *(GLOBAL ListSummary*)resultsOf(features, p.features) = summary;
    }
    const Selection kept = limitAfter(p.limit ? LIMIT_DIGITS : 0, tally, p.limit, &memory);
    syncGroup();

    const Offset firstSlot = firstListSlot(&p);
    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const int slot = orientedSlot(list, i, p.listCapacity);
        const KeypointRow keypoint = oriented[firstSlot + slot];
        const int band = bandOf(keypoint.x, p.bandsPerPixel);
        const BandEntry entry = {keypoint.x, slot};
        if (isKept(keypoint, kept, p.limitsBySize))
            banded[firstSlot + beforeBand[band] + atomic_inc(&tally->placedInBand[band])] = entry;
    }
}
