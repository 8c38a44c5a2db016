#pragma once

// A keypoint's place in the results, once bandKeypoints has sorted them by band.

#include "kernels/sift_access.cl"

BEGIN_SHARED_TYPES

/// Stock SIFT's order among keypoints with the same x. Between equals it is `tie`.
DEVICE bool comesBefore(KeypointRow a, KeypointRow b, bool tie) {
    return a.y != b.y                 ? a.y < b.y
           : a.size != b.size         ? a.size > b.size
           : a.angle != b.angle       ? a.angle < b.angle
           : a.response != b.response ? a.response > b.response
           : a.octave != b.octave     ? a.octave > b.octave
                                      : tie;
}

/// One of `parts` parts of the count of keypoints that come before this one. `beforeBand` starts at its band.
DEVICE int countBefore(BandEntry own, GLOBAL const KeypointRow* oriented, GLOBAL const BandEntry* banded,
                       GLOBAL const uint* beforeBand, int part, int parts) {
    const int first = beforeBand[0];
    const int end = beforeBand[1];
    int count = part == 0 ? first : 0;
    int equals = 0;
    UNROLL_BY(4)
    for (int i = first + part; i < end; i += parts) {
        const BandEntry other = banded[i];
        count += other.x < own.x;
        equals += other.x == own.x && other.slot != own.slot;
    }
    UNROLL_BY(1)
    for (int i = first + part; equals > 0; i += parts) {
        const BandEntry other = banded[i];
        if (other.x == own.x && other.slot != own.slot) {
            count += comesBefore(oriented[other.slot], oriented[own.slot], other.slot < own.slot);
            --equals;
        }
    }
    return count;
}

END_SHARED_TYPES
