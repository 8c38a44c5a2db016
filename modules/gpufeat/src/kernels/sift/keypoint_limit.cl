#pragma once

// The limit on features: a radix selection over all groups, a byte of the key in each launch.

#include "kernels/group.cl"
#include "kernels/sift/sift_access.cl"

BEGIN_SHARED_TYPES

/// Positive floats sort as their bits do.
DEVICE uint limitKey(KeypointRow keypoint, int bySize) {
    return as_uint(fabs(bySize ? keypoint.size : keypoint.response));
}

/// The top `digits` bytes of the limit-th largest key; 0 with too few keypoints. For the whole group.
DEVICE uint lowestKeptKey(GLOBAL const SiftTally* tally, int limit, int digits, LOCAL int* scratch,
                          LOCAL Cut* sharedCut) {
    uint key = 0;
    for (int digit = 0; digit < digits; ++digit) {
        const Cut cut = findCut(tally->byDigit[digit][255 - threadIndex()], limit, scratch, sharedCut);
        key |= (uint)cut.bin << (24 - 8 * digit);
        limit = cut.rankInBin;
    }
    return key;
}

DEVICE bool isKept(KeypointRow keypoint, uint lowestKey, int bySize) {
    const bool isMaskedOut = as_uint(keypoint.response) >> 31;
    return limitKey(keypoint, bySize) >= lowestKey && !isMaskedOut;
}

END_SHARED_TYPES
