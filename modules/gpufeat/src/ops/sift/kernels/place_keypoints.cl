// Ranks each keypoint within its band, and writes it to its place in the results.

#include "ops/sift/kernels/sift_access.cl"

/// Stock SIFT's order among keypoints with the same x. Between equals it is `tie`.
DEVICE bool comesBefore(KeypointRow a, KeypointRow b, bool tie) {
    return a.y != b.y                 ? a.y < b.y
           : a.size != b.size         ? a.size > b.size
           : a.angle != b.angle       ? a.angle < b.angle
           : a.response != b.response ? a.response > b.response
           : a.octave != b.octave     ? a.octave > b.octave
                                      : tie;
}

/// The count of keypoints that come before this one. `beforeBand` starts at its band.
DEVICE int countBefore(BandEntry own, GLOBAL const KeypointRow* oriented, GLOBAL const BandEntry* banded,
                       GLOBAL const uint* beforeBand) {
    const int first = beforeBand[0];
    const int end = beforeBand[1];
    int count = first;
    int equals = 0;
    UNROLL_BY(4)
    for (int i = first; i < end; ++i) {
        const BandEntry other = banded[i];
        count += other.x < own.x;
        equals += other.x == own.x && other.slot != own.slot;
    }
    UNROLL_BY(1)
    for (int i = first; equals > 0; ++i) {
        const BandEntry other = banded[i];
        if (other.x == own.x && other.slot != own.slot) {
            count += comesBefore(oriented[other.slot], oriented[own.slot], other.slot < own.slot);
            --equals;
        }
    }
    return count;
}

KERNEL(placeKeypoints, LIST_THREADS)(GLOBAL uint* counters, GLOBAL const KeypointRow* allOriented,
                                     GLOBAL const BandEntry* allBanded, GLOBAL uchar* features,
                                     SiftParams p) {
    GLOBAL const SiftTally* tally = tallyOf(counters, p.counterStride);
    GLOBAL const KeypointRow* oriented = allOriented + firstListSlot(&p);
    GLOBAL const BandEntry* banded = allBanded + firstListSlot(&p);
    GLOBAL uchar* results = resultsOf(features, p.features);
    const int count = tally->beforeBand[LIST_BANDS];
    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const BandEntry entry = banded[i];
        const KeypointRow keypoint = oriented[entry.slot];
        const int place =
            countBefore(entry, oriented, banded, tally->beforeBand + bandOf(entry.x, p.bandsPerPixel));
        if (place < p.features.capacity)
            keypointsOf(results, p.features)[place] = keypoint;
    }
}
