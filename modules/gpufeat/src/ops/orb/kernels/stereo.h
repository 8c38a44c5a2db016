#pragma once

#include "primitives/features/kernels/feature_block.h"
#include "primitives/pyramid/kernels/pyramid.h"

BEGIN_SHARED_TYPES

enum {
    STEREO_REACH = 5, // of the patch from its centre, and of its slide
    STEREO_SIDE = 2 * STEREO_REACH + 1,
    STEREO_THREADS = 128,
    STEREO_WINDOW_COLUMNS = 6
};

typedef struct {
    Level level;
    float scale; // from the level to the keypoints
} StereoLevel;

/// A left keypoint's result, before outliers are dropped.
typedef struct {
    float disparity;
    int partner; // -1 for none
    unsigned int cost;
} StereoMatch;

typedef struct {
    FeatureLayout left;
    FeatureLayout right;
    Offset rightPyramid;
    Offset firstDistance; // in the table of neighbours
    Rows disparities;
    Rows partners; // with a step of 0 if they are not wanted
    float minDisparity;
    float maxDisparity;
    float maxDistance;
    float rowTolerance;
    float outlierFactor;
    int octaveTolerance;
    int levelCount;
    int imageWidth;
} StereoParams;

END_SHARED_TYPES
