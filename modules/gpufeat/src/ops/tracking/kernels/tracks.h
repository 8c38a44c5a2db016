#pragma once

#include "ops/geometry/kernels/geometry.h"
#include "ops/matching/kernels/matching.h"
#include "primitives/features/kernels/feature_block.h"

BEGIN_SHARED_TYPES

enum { TRACK_THREADS = 256 };

/// Unused rows have NaN for their point.
typedef struct {
    float point[2];
    float previous[2];
    float right[2];
    int id;
    int age;
} TrackRow;

/// What a camera's rows follow. It starts as a verifier's result does.
typedef struct {
    ListSummary noInliers;
    Verdict motion;
    int firstNew;
    int count;
    int nextId;
    int padding;
} TrackHeader;

/// Each camera's part of a buffer is that far from the one before.
typedef struct {
    Offset earlierStride;
    Offset laterStride;
    Offset survivorStride; // a ListSummary, and a MatchRow for each track that was followed
    Offset inlierStride;   // a verifier's result; 0 if there is none
    int earlierCapacity;   // 0 in the first frame
    int laterCapacity;
} TrackParams;

END_SHARED_TYPES
