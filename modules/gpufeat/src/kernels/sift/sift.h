#pragma once

#include "kernels/feature_block.h"
#include "kernels/sift/scale_space.h"

BEGIN_SHARED_TYPES

enum {
    REFINE_THREADS = 128,
    REFINE_CHUNK = 512, // marks for each group
    ANGLE_THREADS = 32,
    LIST_THREADS = 256,
    LIST_BANDS = 2048, // strips of the image, left to right
    LIMIT_DIGITS = 4,
    SIFT_DESCRIPTOR_LENGTH = 128,
    SIFT_DESCRIBE_THREADS = SIFT_DESCRIPTOR_LENGTH,
};

/// A refined extremum, and the pixel of its octave at which refinement ended.
typedef struct {
    KeypointRow keypoint;
    int column;
    int row;
} Extremum;

/// A keypoint in the list that is sorted by band.
typedef struct {
    float x;
    int slot; // in the list of oriented keypoints
} BandEntry;

/// What the stages count for one image. Zero at the start. blurLevels' counters follow it.
typedef struct {
    unsigned int extrema;
    unsigned int padding[31];
    unsigned int largeCount; // oriented keypoints, by their size within their octave
    unsigned int smallCount;
    unsigned int morePadding[30];
    unsigned int byDigit[LIMIT_DIGITS][256];
    unsigned int byBand[LIST_BANDS];
    unsigned int placedInBand[LIST_BANDS];
    unsigned int beforeBand[LIST_BANDS + 32]; // and the total
} SiftTally;

typedef struct {
    FeatureLayout features;
    Offset maskStride;
    Offset spaceStride;
    Offset markStride;
    int counterStride; // in words
    int maskPitch;
    int listCapacity;
    int firstOctave;
    int octaveCount;
    int layers;
    float sigma;
    float contrastThreshold;
    float edgeThreshold;
    float bandsPerPixel;
    int hasMask;
    int limitsFirst; // keypoints outside the mask compete for the limit, and are marked by a negative
                     // response
    int limit;       // 0 for none
    int limitsBySize;
    int maxOrientations; // 0 for no limit
    int rootDescriptors;
    int digit; // which one tallyKeypoints counts; LIMIT_DIGITS for the bands
} SiftParams;

END_SHARED_TYPES
