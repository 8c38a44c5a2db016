#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// One 8-bit image inside a pyramid's buffer. Pixel (0, 0) and each row start on a word.
typedef struct {
    int origin;
    int pitch;
    int width;
    int height;
    // The stored pixels, end excluded. More than the level itself where a view's parent surrounds it.
    int left;
    int top;
    int right;
    int bottom;
} Level;

/// A batch of 8-bit images in one buffer.
typedef struct {
    Offset first;
    Offset imageStride;
    Level level;
} GrayImages;

// A run is a chain of levels, each resized from the last, that one launch makes. A group takes one tile
// down the whole chain in local memory, recomputing the few pixels that it needs of its neighbours'.
enum {
    PYRAMID_THREADS = 256,
    PYRAMID_RUN_LEVELS = 8,
    PYRAMID_TILE_BYTES = 10240,
    PYRAMID_AXIS_TAPS = 768,
    TAP_WEIGHT_BITS = 9, // a tap is (index of the first source pixel << 9) | weight of the next, 0 to 256
};

/// A tile's extent along one axis of one level. Columns start and end on words.
typedef struct {
    int begin; // what the group computes
    int count;
    int ownBegin; // what it stores, relative to begin
    int ownEnd;
    int firstTap;
    int wordsReciprocal; // for columns: 65536 / (count / 4), rounded up
} Span;

/// All that a row or column of tiles needs, read in one go. The first level's taps index the source
/// level; later ones are relative to the span before.
typedef struct {
    Span spans[PYRAMID_RUN_LEVELS];
    unsigned int taps[PYRAMID_AXIS_TAPS];
} TileAxis;

typedef struct {
    Offset imageStride;
    int sourceOrigin;
    int sourcePitch;
    int origins[PYRAMID_RUN_LEVELS];
    int pitches[PYRAMID_RUN_LEVELS];
    int levelCount;
    int tilesAcross;
    int firstColumn; // offsets into the table of axes, in words
    int columnWords; // of each TileAxis, which is stored without its unused taps
    int firstRow;
    int rowWords;
    int erodes; // for masks: values below 255 become 0
} PyramidRun;

END_SHARED_TYPES
