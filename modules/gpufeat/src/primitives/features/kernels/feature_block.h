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

END_SHARED_TYPES
