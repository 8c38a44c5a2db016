#pragma once

// M is a template's mask and W its square. Sums run over the template, and over channels unless they are
// a channel's own.

#include "primitives/correlation/kernels/windows.h"

BEGIN_SHARED_TYPES

/// OpenCV's TemplateMatchModes: twice the measure, plus one if it is normalised.
enum { MEASURE_SQDIFF, MEASURE_CCORR, MEASURE_CCOEFF };

/// How sums become scores.
typedef struct {
    int measure;
    int isNormed;
    int hasWholeSamples;
    int isWhole; // whether the weights are whole numbers too
    int hasMask;
    int repairs; // whether only the scores that are NaN are computed
} ScoreRules;

enum { MOMENTS_THREADS = 256, MOMENTS_MAX_GROUPS = 256 };

/// The bits of doubles, for part of a channel. D is a sample minus the pivot, so a flat part has exact zeros.
typedef struct {
    Offset maskSum;
    Offset weightSum;
    Offset maskedSum;   // of M D
    Offset weightedSum; // of W D
    Offset squares;     // of W D D
    float pivot;        // a sample of the greatest weight
    float pivotWeight;
    int pivotIndex;
    float leastWeight; // above 0, or infinity
} Moments;

/// Each Offset holds the bits of a double.
typedef struct {
    Offset inverseMaskSum; // 0 if the mask sums to 0
    Offset weightSum;
    Offset meanFromPivot; // the mean by M is the pivot plus this, which keeps its digits on a bright ground
    Offset centredSum;    // of W (T - mean)
    float greatestWeight;
    int anchorX; // where that weight is
    int anchorY;
    float leastWeight; // above 0, or infinity
    float pivot;       // the sample at the anchor
    int padding;
} ChannelTerms;

typedef struct {
    ChannelTerms channels[4];
    Offset energy; // of W T T
    Offset spread; // of W (T - mean) (T - mean)
} TemplateTerms;

/// For transforms. The image has a plane for each channel, then `weights` planes of squares: one of their
/// sum, or one for each channel. A template has its factors for each channel, then as many planes of W as
/// there are of squares, then `masks` of M. The results are the products, then any energies, then `sums`
/// planes of sums by W, each followed by the sums by M if there are planes of that.
typedef struct {
    int channels;
    int weights;
    int masks;
    int sums;
} ScorePlanes;

END_SHARED_TYPES
