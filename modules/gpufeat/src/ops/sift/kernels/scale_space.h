#pragma once

#include "primitives/pyramid/kernels/pyramid.h"

BEGIN_SHARED_TYPES

// Every level of an octave is filtered straight from the octave's source. That is the image for the first
// octave, and otherwise the octave's own level 0. A filter has one phase, or two if it also doubles the size.
enum {
    BLUR_RUN = 16,         // pixels that a thread sums along a row or down a column, and rows in a mark
    BLUR_TILE_WIDTH = 32,  // in the level
    BLUR_SOURCE_ROWS = 64, // a tile's height, in the source
    BLUR_THREADS = BLUR_TILE_WIDTH * BLUR_SOURCE_ROWS / BLUR_RUN, // for each phase
    SOURCE_BAND = 32, // a source is floats as [band of this many rows][column][row in the band]
    EXTREMUM_BORDER = 5,
};

enum {
    SOURCE_THREADS = 256,
    CONVERTED_TILE_WIDTH = 16 * SOURCE_THREADS / SOURCE_BAND,
    REDUCED_TILE_SIDE = 16,
    REDUCED_RUN = 4,      // pixels that a thread of reduceSource sums at once
    REDUCTION_BATCH = 18, // samples that it loads at once
};

/// Gaussian levels of one size, in floats from the start of an image's scale space.
/// Its marks are 16 bits for each [run of 16 rows][layer][column, of an even number], set for the rows that
/// may be extrema. A second set of the same shape says where refinement has ended.
typedef struct {
    Offset firstLevel;
    Offset levelStride; // with room for whole runs
    Offset source;
    int width;
    int height;
    int pitch; // a multiple of BLUR_TILE_WIDTH
    int firstMark;
    int markColumns;
    int markCount;
    int firstChunk; // of refineExtrema
    int firstTile;
    float scale; // of its pixels, in the image's
    int number;  // as in KeyPoint::octave
} Octave;

/// The rows of a tile's first pass that local memory holds. A filter that needs more is applied in parts,
/// which overlap by what a run spans.
#define heldRows(phases) ((phases) == 1 ? 116 : 96)
#define partStep(phases) (heldRows(phases) - BLUR_RUN / (phases))

/// What a step does with its sums, beside storing them.
enum {
    ADDS_TO_LEVEL = 1, // it is not the first part
    ENDS_LEVEL = 2,
    KEEPS_DIFFERENCE = 4, // from the level before
    ENDS_MARKS = 8,       // of the difference before that one
    STARTS_MARKS = 16,
    IS_SAMPLED = 32, // for the next octave
};

/// One level's filter, or a part of it. Its radius is odd, so a zero before its weights makes whole quads.
typedef struct {
    int quads;     // of taps in the source
    int weights;   // in the table of weights, as [tap][phase], less 1 at the centre
    int edgeQuads; // the same filter as one phase, for the source after it is enlarged and mirrored
    int edgeWeights;
    int firstRow; // of the part, from the one under the tile's first tap
    int rowCount;
    int duties;
    int padding;
} BlurStep;

typedef struct {
    Offset spaceStride;
    Offset markStride;
    int firstOctave; // of the launch, in the table
    int endOctave;
    int firstTile;
    int firstStep;
    int endStep;
    int samplesNext; // whether it makes the next octave's source
    int layers;
    int enlarges;
    int isCentred;    // whether the source is enlarged about pixel centres, as cv::resize does
    int clearedWords; // of each image's counters
    float threshold;
} BlurParams;

/// How an octave's source is made from the image or from the source before.
typedef struct {
    GrayImages images;
    Offset spaceStride;
    Offset from; // in the scale space
    Offset to;
    int readsImage;
    int fromWidth;
    int fromHeight;
    int width;
    int height;
    int shift; // the size changes by 2 to this power
    int radius;
    int weights;     // in the table of weights, as [sample][pixel of a run]
    int sampleCount; // that a run draws on, in whole batches
} SourceParams;

/// The public SIFT::LevelKind has these values.
enum { EXPORT_GAUSSIAN, EXPORT_DIFFERENCE, EXPORT_GRADIENT };
enum { EXPORT_THREADS = 256 };

typedef struct {
    Octave octave;
    int layer;
    int kind;
} ExportParams;

END_SHARED_TYPES
