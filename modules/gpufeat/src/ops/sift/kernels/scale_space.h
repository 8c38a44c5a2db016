#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

enum {
    BLUR_THREADS = 256,
    BLUR_TILE_WIDTH = 64,
    BLUR_TILE_FLOATS = 8000, // a tile with its margins
    BLUR_RUN = 16,           // pixels that a thread sums along a row, and rows in a mark
    BLOCK_ROWS = 8,          // that it sums at once down a column
    WIDEST_TILE_MARGIN = 20, // for blurLevels
    WIDEST_MARGIN = 48,      // and for blurFusedLevels
    ANY_BLUR_ROWS = BLUR_TILE_FLOATS / BLUR_TILE_WIDTH,
    EXTREMUM_BORDER = 5,
};

// The radii that blurLevels has code for. Smaller ones are padded with zeros. One of 24 took so many
// registers on NVIDIA's OpenCL that every radius was 20% slower.
#define UNROLLED_RADII(X) X(5) X(6) X(8) X(10) X(13) X(16) X(18)

// A margin keeps loads aligned. The row pass may take one tap beyond an odd radius, of weight 0.
#define marginFor(radius) (((radius) + 3) & ~3)
#define evenRadius(radius) (((radius) + 1) & ~1)
// This keeps 8 rows on different banks.
#define tilePitchFor(radius) (BLUR_TILE_WIDTH + 2 * marginFor(radius) + 4)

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

/// How one Gaussian level is made.
typedef struct {
    float weights[2 * WIDEST_MARGIN + 8]; // from -margin on
    Offset source;                        // in the scale space, unless it is the 8-bit image
    Offset target;
    Offset sampled; // an octave's first level, if `sampling` is not 0
    int readsImage;
    int sourceWidth;
    int sourceHeight;
    int sourcePitch;
    int enlargement; // the image is enlarged by 2 to this power before it is blurred,
    int halfPixel;   // about pixel centres if this is 1, as cv::resize does,
    int reduction;   // or blurAnyLevels blurs it only at every 2 to this power pixels
    int radius;
    int firstWeight; // in blurAnyLevels' table of weights
    int margin;      // 0 if the pass is for that kernel alone
    int width;
    int height;
    int pitch;    // 0 if the target is not stored
    int sampling; // one of every 2 to this power rows and columns is stored in `sampled`
    int sampledPitch;
    int firstMark; // -1 if the difference from the source is not searched
    int markStride;
    int haloColumns; // what the later passes of a fused tile read around it
    int haloRows;
    int columnsBefore; // that local memory holds, if this is the first of those passes
    int rowsAbove;
    int usualSlot; // in UsualWeights, or -1
} BlurPass;

typedef struct {
    int pass;
    int passCount;
    int left;
    int top;
    int width;
    int height;       // a multiple of BLUR_RUN
    int row;          // of tiles, each of which has a count of those that are done
    int firstAwaited; // the rows of tiles that it reads, and the tiles in each
    int awaitedCount;
    int awaitedTiles;
    int awaitsSamples; // instead of their level
} BlurTile;

typedef struct {
    Offset imageStride;
    Offset spaceStride;
    Offset markStride;
    int counterStride;
    int firstCounter;
    int imageCount;
    int firstTile;
    int endTile;
    int ticketCounter; // beyond the first image's counts of tiles; the next one is for unfused tiles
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
