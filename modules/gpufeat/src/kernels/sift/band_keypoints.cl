// Sorts the kept keypoints by band, and writes the summary.

#include "kernels/sift/keypoint_limit.cl"

BEGIN_SHARED_TYPES

KERNEL(bandKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* oriented,
                                    GLOBAL BandEntry* banded, GLOBAL uchar* features, SiftParams p) {
    enum { BANDS_EACH = LIST_BANDS / LIST_THREADS };
    SHARED int scratch[LIST_THREADS];
    SHARED Cut sharedCut;
    SHARED int beforeBand[LIST_BANDS];
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    const int count = orientedCount(tally);
    const int needed = listDemand(tally);

    // Every group sums the bands for itself, which saves a launch.
    int inBand[BANDS_EACH];
    int sum = 0;
    UNROLL
    for (int i = 0; i < BANDS_EACH; ++i) {
        inBand[i] = tally->byBand[threadIndex() * BANDS_EACH + i];
        sum += inBand[i];
    }
    sum = groupExclusiveSum(sum, scratch);
    UNROLL
    for (int i = 0; i < BANDS_EACH; ++i) {
        beforeBand[threadIndex() * BANDS_EACH + i] = sum;
        if (groupX() == 0)
            tally->beforeBand[threadIndex() * BANDS_EACH + i] = sum;
        sum += inBand[i];
    }
    const bool isTooDense = needed > p.listCapacity;
    if (groupX() == 0 && threadIndex() == LIST_THREADS - 1) {
        tally->beforeBand[LIST_BANDS] = sum;
        const int status = sum > p.features.capacity ? STATUS_OVERFLOW : STATUS_COMPLETE;
        const FeatureSummary summary = {isTooDense ? needed : sum, isTooDense ? STATUS_TOO_DENSE : status};
        *(GLOBAL FeatureSummary*)resultsOf(features, p.features) = summary;
    }
    const uint lowestKey = lowestKeptKey(tally, p.limit, p.limit ? LIMIT_DIGITS : 0, scratch, &sharedCut);
    syncGroup();

    const Offset firstSlot = firstListSlot(&p);
    for (int i = groupX() * LIST_THREADS + threadIndex(); !isTooDense && i < count;
         i += groupsInX() * LIST_THREADS) {
        const int slot = orientedSlot(tally, i, p.listCapacity);
        const KeypointRow keypoint = oriented[firstSlot + slot];
        const int band = bandOf(keypoint.x, p.bandsPerPixel);
        const BandEntry entry = {keypoint.x, slot};
        if (isKept(keypoint, lowestKey, p.limitsBySize))
            banded[firstSlot + beforeBand[band] + atomic_inc(&tally->placedInBand[band])] = entry;
    }
}

END_SHARED_TYPES
