// Ranks each keypoint within its band, and writes it to its place in the results.

#include "kernels/keypoint_order.cl"

BEGIN_SHARED_TYPES

KERNEL(placeKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* allOriented,
                                     GLOBAL const BandEntry* allBanded, GLOBAL uchar* features,
                                     SiftParams p) {
    GLOBAL const SiftTally* tally = tallyOf(counters, p.counterStride);
    GLOBAL const KeypointRow* oriented = allOriented + firstListSlot(&p);
    GLOBAL const BandEntry* banded = allBanded + firstListSlot(&p);
    GLOBAL uchar* results = resultsOf(features, p.features);
    const int count = storedCount(results, p.listCapacity);
    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const BandEntry entry = banded[i];
        const KeypointRow keypoint = oriented[entry.slot];
        const int place =
            countBefore(entry, oriented, banded, tally->beforeBand + bandOf(entry.x, p.bandsPerPixel), 0, 1);
        if (place < p.features.capacity)
            keypointsOf(results, p.features)[place] = keypoint;
    }
}

END_SHARED_TYPES
