#pragma once

#include "primitives/pyramid/kernels/float_pyramid.h"

BEGIN_SHARED_TYPES

enum {
    POSE_THREADS = PLANE_THREADS,
    EARLY_REFINE_THREADS = 64,
    MODEL_SUMS = 24,
    COARSE_TILE = 32, // its outer ring only serves as neighbours
    COARSE_INNER = COARSE_TILE - 2,
    COARSE_MAX_RADIUS = 47,
    COARSE_PITCH = 33, // words in a row of a tile in local memory
    COARSE_TILE_ANGLES = 16,
    COARSE_TILE_PEAKS = 32, // a tile keeps this many of its best
    THINNED_PER_GROUP = 16,
    MATCH_FIELDS = 5
};

/// Where a template's centre lies. Pixel i covers i to i + 1, so that halving an image halves positions.
typedef struct {
    float x;
    float y;
    float angle; // clockwise, in radians
    float scale;
} Pose;

/// A turn's lists of words: its bytes; 255 for the cells that count; and the same for those that count in
/// just one of it and the turn before.
enum { TURN_VALUES, TURN_COVER, TURN_ENTERING, TURN_LEAVING, TURN_LISTS };

/// One turn of the coarse template.
typedef struct {
    int words[TURN_LISTS];
    int cells;
    int sum;
    float inverseNorm; // 1 / sqrt(cells * sum of squares - sum^2), or 0 if it is flat
} CoarseTurn;

/// Four cells in a row.
typedef struct {
    unsigned int bytes;
    unsigned int place; // in bytes, from a window's corner
} CoarseWord;

typedef struct {
    float spacing; // template pixels in a cell
    int radius;    // cells from the centre that any turn reaches
    int wordsPerList;
    int turns;
    float firstAngle;
    float angleStep;
    int isFullCircle;
} CoarseTurns;

typedef struct {
    CoarseTurns turns;
    Plane plane;
    float scale;
    float threshold;
    int tilesAcross;
    unsigned int firstSlot;
} CoarseParams;

/// The poses that a caller allows.
typedef struct {
    float minAngle;
    float maxAngle;
    float minScale;
    float maxScale;
} PoseRange;

/// What refinement needs of one level of the template. T is a pixel, and J its change with x, y, angle and
/// scale.
typedef struct {
    float count;
    float mean;
    float variance; // 0 if it is flat
    float meanJ[4];
    float jPerT[4];      // the part of J that a change of contrast explains
    float inverse[4][4]; // of the sum of products of the rest of J
} LevelModel;

typedef struct {
    FloatPyramid image;
    FloatPyramid templ;
    PoseRange range;
    int firstLevel;
    int levels;      // the most that this stage takes
    int finestLevel; // of the template, at any scale
    float minScore;
} RefineParams;

typedef struct {
    Extent templ;
    Extent map; // 0 wide if a key names a pose instead of a place in a score map
    Rows mapRows;
    int isDistance; // the map holds 1 minus the score
    float minScore;
    float maxOverlap;
    int maxMatches;
    float minDegrees;
    float maxDegrees;
    int isFullCircle;
    Rows matchRows;
    Offset countOffset;
} ChoiceParams;

/// A score above an index; see candidate_keys.cl.
typedef Offset Candidate;

END_SHARED_TYPES
