#pragma once

#include "primitives/image/kernels/source_image.h"
#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum {
    FLOW_LEVELS = 16,
    FLOW_LEVEL_THREADS = 256,
    // With its ring, a tile has one word for each thread in each turn.
    FLOW_TILE_WORDS = 14,
    FLOW_TURN_ROWS = FLOW_LEVEL_THREADS / (FLOW_TILE_WORDS + 2),
    FLOW_MOST_TURNS = 4,
    // The samples of a window's row that a thread takes, as one step of OpenCV's vector code does.
    FLOW_RUN = 8,
    FLOW_USUAL_WINDOW = 21,
    FLOW_MOST_THREADS = 256
};

/// One level of a pyramid, in samples. It has margins as wide as the window, and its rows start on words.
typedef struct {
    int origin; // of pixel (0, 0)
    int pitch;
    int width;
    int height;
} FlowLevel;

/// Pyramids of one shape in a buffer. Each has its samples, and then a pair of shorts for each sample: the
/// Scharr derivatives, which are 0 in the margins.
typedef struct {
    Offset stride;
    Offset first;
    Offset derivatives; // from a pyramid's start
    FlowLevel levels[FLOW_LEVELS];
} FlowPyramids;

typedef struct {
    SourceImage image; // with what it has of its parent
    int left;          // the pixels of that parent
    int top;
} FlowSource;

/// Makes one level of some pyramids, from one or two of a caller's images or else from the level before.
typedef struct {
    FlowSource sources[2];
    Offset stride;
    Offset first;
    Offset derivatives;
    FlowLevel level;
    FlowLevel finer;
    int channels;
    int lead; // the samples of the left margin
    int top;  // the rows of the upper one
    int tilesAcross;
    int turns;
    int derivedPyramids; // the first that many get derivatives
} FlowLevelParams;

/// Points of some cameras. Each point is two floats at the start of its row.
typedef struct {
    Rows rows;
    Offset stride;
} PointSets;

typedef struct {
    FlowPyramids from;
    FlowPyramids to;
    PointSets points;
    PointSets found;
    Rows guesses;
    Rows status;
    Rows errors;
    Offset squaredEpsilon; // the bits of a double
    float roughSquaredEpsilon;
    float minEigenvalue;
    /// For a tracker. If it is above 0, each point must come back to within this distance.
    float maxBackwardError;
    int topLevel;
    int windowWidth;
    int windowHeight;
    int channels;
    int maxIterations;
    int hasGuesses;
    int hasStatus; // without it, lost points and those outside the image become NaN
    int errorKind;
} FlowParams;

enum { FLOW_NO_ERROR, FLOW_MEAN_DIFFERENCE, FLOW_MIN_EIGENVALUE };

END_SHARED_TYPES
