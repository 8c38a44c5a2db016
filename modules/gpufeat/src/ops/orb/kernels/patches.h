#pragma once

#include "ops/orb/kernels/corners.h"
#include "primitives/features/kernels/feature_block.h"
#include "runtime/kernels/aligned.h"

BEGIN_SHARED_TYPES

enum {
    ORIENT_THREADS = 128,
    ORIENT_SUBGROUPS = ORIENT_THREADS / 32,
    DESCRIBE_THREADS = 128, // each gives two bits
    ORB_DESCRIPTOR_BYTES = 32,
};

/// Where and at what angle to describe.
typedef struct {
    int level;
    int x;
    int y;
    float cosine;
    float sine;
} Patch;

/// The points behind two bits of a descriptor. With WTA_K 3 the last repeats the first.
typedef struct {
    signed char x[4];
    signed char y[4];
} PatternTuple;

/// Four pixels in a row of the disc that gives a keypoint its angle, from (x, y) on.
typedef struct ALIGNED(8) {
    unsigned int inside; // 255 for each that is in the disc
    short x;
    short y;
} DiscWord;

typedef struct {
    CornerParams corners;
    FeatureLayout features;
    int discRadius;
    int discWords;
    int doubleSines;
} OrientParams;

typedef struct {
    Offset pyramidStride;
    FeatureLayout features;
    int patternRadius; // no rotated point rounds to further away along an axis
    int pointsCompared;
    int blur;
    float blurWeights[4]; // from the centre out
} DescribeParams;

END_SHARED_TYPES
