// For a limit on features: counts the keypoints by one byte of their keys, or at last the kept ones by band.

#include "ops/sift/kernels/keypoint_limit.cl"

KERNEL(tallyKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* oriented,
                                     SiftParams p) {
    SHARED SelectionMemory memory;
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    GLOBAL OrientedTally* list = finalList(tally, p.listCapacity);
    const int count = orientedCount(list);
    memory.bins[threadIndex()] = 0;
    const Selection kept = limitAfter(p.digit, tally, p.limit, &memory);
    syncGroup();

    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const KeypointRow keypoint = oriented[firstListSlot(&p) + orientedSlot(list, i, p.listCapacity)];
        if (p.digit < LIMIT_DIGITS)
            countKey(kept, limitKey(keypoint, p.limitsBySize), memory.bins);
        else if (isKept(keypoint, kept, p.limitsBySize))
            atomic_inc(&list->byBand[bandOf(keypoint.x, p.bandsPerPixel)]);
    }
    syncGroup();
    if (memory.bins[threadIndex()])
        atomic_add(&tally->byDigit[p.digit][threadIndex()], memory.bins[threadIndex()]);
}
