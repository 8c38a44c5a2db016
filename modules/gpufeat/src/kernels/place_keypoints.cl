// Ranks each keypoint within its band, and writes it to its place in the results.

#include "kernels/sift_access.cl"

BEGIN_SHARED_TYPES

/// Stock SIFT's order. Between equals it is `tie`.
DEVICE bool comesBefore(KeypointRow a, KeypointRow b, bool tie) {
    return a.x != b.x                 ? a.x < b.x
           : a.y != b.y               ? a.y < b.y
           : a.size != b.size         ? a.size > b.size
           : a.angle != b.angle       ? a.angle < b.angle
           : a.response != b.response ? a.response > b.response
           : a.octave != b.octave     ? a.octave > b.octave
                                      : tie;
}

KERNEL(placeKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* allBanded,
                                     GLOBAL uchar* features, SiftParams p) {
    GLOBAL const SiftTally* tally = tallyOf(counters, p.counterStride);
    GLOBAL const KeypointRow* banded = allBanded + (Offset)groupY() * p.listCapacity;
    GLOBAL uchar* results = resultsOf(features, p.features);
    const int count = storedCount(results, p.listCapacity);
    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const KeypointRow keypoint = banded[i];
        const int band = bandOf(keypoint.x, p.bandsPerPixel);
        const int first = tally->beforeBand[band];
        const int end = first + tally->byBand[band];
        int place = first;
        int equals = 0;
        UNROLL_BY(8)
        for (int other = first; other < end; ++other) {
            place += banded[other].x < keypoint.x;
            equals += banded[other].x == keypoint.x;
        }
        for (int other = first; equals > 1 && other < end; ++other)
            if (banded[other].x == keypoint.x)
                place += comesBefore(banded[other], keypoint, other < i);
        if (place < p.features.capacity)
            ((GLOBAL KeypointRow*)(results + p.features.keypoints))[place] = keypoint;
    }
}

END_SHARED_TYPES
