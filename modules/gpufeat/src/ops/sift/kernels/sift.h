#pragma once

#include "ops/sift/kernels/scale_space.h"
#include "primitives/features/kernels/feature_block.h"
#include "primitives/group/kernels/selection.h"

BEGIN_SHARED_TYPES

enum {
    REFINE_THREADS = 128,
    REFINE_CHUNK = 1024, // marks for each group
    ANGLE_THREADS = 32,
    LIST_THREADS = SELECTION_THREADS,
    LIST_BANDS = 2048, // strips of the image, left to right
    LIMIT_DIGITS = 4,
    DENSE_ROUNDS = LIMIT_DIGITS + 8 + 1, // two selections, and the listing
    DENSE_SLACK = 256,                   // the keypoints that it may list beyond the capacity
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

/// The counts of a list of oriented keypoints.
typedef struct {
    unsigned int largeCount; // by their size within their octave
    unsigned int smallCount;
    unsigned int padding[30];
    unsigned int byBand[LIST_BANDS];
} OrientedTally;

/// One walk of relistDenseKeypoints over the extrema.
typedef struct {
    unsigned int claimedChunks;
    unsigned int finishedChunks;
    unsigned int padding[30];
    unsigned int bins[SELECTION_BINS];
} DenseRound;

/// What the stages count for one image. Zero at the start.
typedef struct {
    unsigned int extrema;
    unsigned int denseTotal; // the keypoints that the image has, if the lists overflowed
    unsigned int padding[30];
    OrientedTally oriented;
    OrientedTally relisted; // stands in for that if the lists overflowed
    DenseRound denseRounds[DENSE_ROUNDS];
    unsigned int byDigit[LIMIT_DIGITS][SELECTION_BINS];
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
    int chunkCount;
    int layers;
    float sigma;
    float markThreshold; // an extremum's difference of Gaussians is larger
    float contrastThreshold;
    float edgeThreshold;
    float bandsPerPixel;
    int hasMask;
    int limitsFirst; // keypoints outside the mask compete for the limit, and are marked by a negative
                     // response
    int limit;       // 0 for none
    int limitsBySize;
    int maxOrientations; // 0 for no limit
    int isUpright;
    int rootDescriptors;
    int digit; // which one tallyKeypoints counts; LIMIT_DIGITS for the bands
    int share; // of the keypoints, which describeKeypoints takes
    int shareCount;
    int copiesList; // whether it also copies the summary and the keypoints to where the descriptors go
} SiftParams;

END_SHARED_TYPES
