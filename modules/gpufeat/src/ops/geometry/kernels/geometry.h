#pragma once

#include "primitives/features/kernels/lists.h"

BEGIN_SHARED_TYPES

enum {
    GEOMETRY_THREADS = 256,
    TRIALS_IN_BLOCK = 64, // a thread for each
    FIRST_BLOCKS = 16,    // which always run, each in a group of its own
    LATER_GROUPS = 64,    // which share the blocks that are needed after those
    PARALLAX_GROUPS = 48,
    CANDIDATE_SLOTS = FIRST_BLOCKS + LATER_GROUPS + PARALLAX_GROUPS,
    REFINED_SLOTS = 24
};

/// The public TwoViewModel has these values, except for the last.
enum {
    KIND_AUTO,
    KIND_HOMOGRAPHY,
    KIND_AFFINE,
    KIND_SIMILARITY,
    KIND_FUNDAMENTAL,
    KIND_ESSENTIAL,
    KIND_POSE
};

/// The public PairKind has these values, which are COLMAP's.
enum {
    VERDICT_DEGENERATE = 1,
    VERDICT_CALIBRATED,
    VERDICT_UNCALIBRATED,
    VERDICT_PLANAR = 6,
    VERDICT_WATERMARK
};

typedef struct {
    float fromPixels[9]; // to the distorted image plane, by rows
    float distortion[12];
    float focalX; // 0 if the intrinsics are unknown
    float focalY;
    int isDistorted;
    int width; // 0 if the size is unknown
    int height;
} Camera;

/// Where one pair's points and results are, in bytes from the start of their buffers.
typedef struct {
    Offset points[2];
    Offset matches; // a ListSummary and then MatchRows; without their buffer, point i matches point i
    Offset result;
    int rows[2];
    int cameras[2];
    int firstPoint; // among those that are gathered together
} PairSource;

/// One buffer has a PairSource for each pair, and the cameras.
typedef struct {
    Offset sources;
    Offset cameras;
    Offset steps[2];
    int firstSideIsTrain;
} SourceLayout;

typedef struct {
    SourceLayout layout;
    int kind;
    int fewestPoints;
    float threshold;
    float largestThreshold; // in normalised units
    int isLeastSquares;
} GatherParams;

/// One pair's normalised points. A point of side i is centres[i] + scales[i] times its normalised form.
typedef struct {
    int firstPoint;
    int count;
    float centres[2][3];
    float scales[2];
    float squaredThreshold; // in the second side's units
    float squaredRatio;     // of the second scale to the first
    int mayFold;            // whether a homography may send a line between the points to infinity
} Problem;

/// Each kind uses the fields that it needs. Matrices are by rows.
typedef struct {
    float matrix[9];
    float rotation[9];
    float translation[3];
} ModelNumbers;

typedef struct {
    ModelNumbers model;
    float cost; // infinite if there is no model
    int inliers;
} Estimate;

/// The winner, for the caller's coordinates. The last two fields are only for pairs that are judged.
typedef struct {
    ModelNumbers model;
    int inliers;
    int plausibleInliers; // for an essential matrix, those in front of both cameras
    int isSignificant;
} Conclusion;

typedef struct {
    int kind;
    int firstSlot;
    int slots; // of candidates that have been written, or that sampling may read
    int refinedSlots;
    int firstBlock;
    int endBlock;
    float logOfRisk; // that no sample is free of outliers
    int isLeastSquares;
    int isJudged;
    Offset firstConclusion;
    Offset firstMask;
} EstimateParams;

enum { OF_HOMOGRAPHY, OF_FUNDAMENTAL, OF_ESSENTIAL, RIVAL_MODELS };

/// Whose place a single model takes.
#define RIVAL_OF(kind)                                                                                       \
    ((kind) >= KIND_ESSENTIAL ? OF_ESSENTIAL : (kind) == KIND_FUNDAMENTAL ? OF_FUNDAMENTAL : OF_HOMOGRAPHY)

/// It follows a pair's ListSummary, and is followed by a MatchRow for each inlier.
typedef struct {
    int kind;
    int found; // a bit for each of the rivals
    float matrices[RIVAL_MODELS][9];
    float rotation[9];
    float translation[3];
    int padding[3];
} Verdict;

/// The rivals' conclusions and masks lie this far apart.
typedef struct {
    SourceLayout layout;
    Offset conclusionStride;
    Offset maskStride;
    int kind;
    int fewestInliers;
} VerdictParams;

typedef struct {
    Offset firstImage;
    Offset imageStride;
    Offset keypoints;
    Offset step;
    Offset resultStride;
    int capacity;
} GuideParams;

END_SHARED_TYPES
