// For a limit on features: counts the keypoints by one byte of their keys, or at last the kept ones by band.

#include "kernels/sift/keypoint_limit.cl"

BEGIN_SHARED_TYPES

KERNEL(tallyKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* oriented,
                                     SiftParams p) {
    SHARED int scratch[LIST_THREADS];
    SHARED Cut sharedCut;
    SHARED uint bins[256];
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    const int count = min(orientedCount(tally), (uint)p.listCapacity);
    bins[threadIndex()] = 0;
    const uint lowestKey = lowestKeptKey(tally, p.limit, p.digit, scratch, &sharedCut);
    syncGroup();

    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const KeypointRow keypoint = oriented[firstListSlot(&p) + orientedSlot(tally, i, p.listCapacity)];
        if (p.digit < LIMIT_DIGITS) {
            const uint key = limitKey(keypoint, p.limitsBySize);
            const int shift = 24 - 8 * p.digit;
            if ((key ^ lowestKey) >> shift < 256)
                atomic_inc(&bins[(key >> shift) % 256]);
        } else if (isKept(keypoint, lowestKey, p.limitsBySize)) {
            atomic_inc(&tally->byBand[bandOf(keypoint.x, p.bandsPerPixel)]);
        }
    }
    syncGroup();
    if (bins[threadIndex()])
        atomic_add(&tally->byDigit[p.digit][threadIndex()], bins[threadIndex()]);
}

END_SHARED_TYPES
