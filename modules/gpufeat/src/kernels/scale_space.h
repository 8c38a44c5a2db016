#pragma once

#include "kernels/shared_types.h"

BEGIN_SHARED_TYPES

enum {
    BLUR_THREADS = 256,
    BLUR_TILE_WIDTH = 64,
    BLUR_RUN = 16,           // pixels that a thread computes in each direction, and rows in a mark
    BLUR_TILE_FLOATS = 8000, // a tile with its margins
    ANY_BLUR_ROWS = BLUR_TILE_FLOATS / BLUR_TILE_WIDTH,
    BLUR_UNROLLED_WEIGHTS = 20,
    EXTREMUM_BORDER = 5,
};

// The radii that have unrolled code: those of the default settings, and one more. Smaller ones are padded.
#define UNROLLED_RADII(X) X(5) X(6) X(8) X(10) X(13) X(16)

/// Gaussian levels of one size, in floats from the start of an image's scale space.
/// Its marks are 16 bits for each [run of 16 rows][layer][column, of an even number], set for the rows that
/// may be extrema. A second set of the same shape says where refinement has ended.
typedef struct {
    Offset firstLevel;
    Offset levelStride; // with room for whole runs
    int width;
    int height;
    int pitch; // a multiple of 4
    int firstMark;
    int markColumns;
    int markCount;
    int firstChunk; // of refineExtrema
    float scale;    // of its pixels, in the image's
    int number;     // as in KeyPoint::octave
    int padding;
} Octave;

/// A row of tiles of one Gaussian level.
typedef struct {
    float weights[BLUR_UNROLLED_WEIGHTS]; // from the centre out, if there is unrolled code for the radius
    Offset source;                        // in the scale space, unless it is the 8-bit image
    Offset target;
    Offset halved; // the next octave's first level, if halvedPitch is not 0
    int readsImage;
    int sourceWidth;
    int sourceHeight;
    int sourcePitch;
    int enlargement; // the image is enlarged by 2 to this power before it is blurred,
    int halfPixel;   // about pixel centres if this is 1, as cv::resize does,
    int reduction;   // or sampled at 2 to this power after it
    int radius;
    int firstWeight; // -1 for unrolled code, else in the table of weights
    int width;
    int height;
    int pitch;
    int halvedPitch;
    int firstMark; // -1 if the difference from the source is not searched
    int markStride;
    int top;
    int tileHeight; // a multiple of BLUR_RUN
    int padding;
} TileRow;

typedef struct {
    int row;
    int left;
    int firstAwaited; // the rows of tiles that it reads, and the tiles in each
    int awaitedCount;
    int awaitedTiles;
} TileTask;

typedef struct {
    Offset imageStride;
    Offset spaceStride;
    Offset markStride;
    int counterStride;
    int firstCounter;
    int imageCount;
    int firstTask;
    float threshold;
} BlurParams;

/// The public SIFT::LevelKind has these values.
enum { EXPORT_GAUSSIAN, EXPORT_DIFFERENCE, EXPORT_GRADIENT };
enum { EXPORT_THREADS = 256 };

typedef struct {
    Octave octave;
    int layer;
    int kind;
} ExportParams;

END_SHARED_TYPES
