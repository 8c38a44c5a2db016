#pragma once

#include "primitives/features/kernels/lists.h"

BEGIN_SHARED_TYPES

/// The public KeypointColumn has this order.
typedef struct {
    float x;
    float y;
    float size;
    float angle;
    float response;
    float octave;
} KeypointRow;

/// Results in one buffer: for each image a summary, `capacity` keypoints and as many descriptors.
typedef struct {
    Offset firstImage;
    Offset imageStride;
    Offset keypoints; // from the image's start
    Offset descriptors;
    int capacity;
    int descriptorBytes; // 0 without descriptors
    int descriptorDepth; // CV_8U or CV_32F
} FeatureLayout;

/// Where one of several equal shares of `count` rows starts. The last takes what is left over.
#define firstRowOfShare(share, shareCount, count)                                                            \
    ((share) == (shareCount) ? (count) : (count) / (shareCount) * (share))

END_SHARED_TYPES
