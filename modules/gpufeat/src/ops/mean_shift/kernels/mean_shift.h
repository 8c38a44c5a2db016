#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// The image as words of three colour bytes, with 2·radius replicated pixels on each side: a mode can be one
/// radius outside. It is stored in strips four pixels wide, so the rows of a window follow one another.
typedef struct {
    int width; // of the image
    int height;
    int channels;
    int radius;
    int stripCount;
    int stripRows;
} ColourStrips;

enum { STRIP_PIXELS = 4, SHIFT_THREADS = 256, SHIFT_TILE = 16, PACKED_STRIPS = 8, PACKED_ROWS = 32 };

/// Windows of up to this side are read by columns, not by strips.
enum { SMALL_SIDE = 7 };

typedef struct {
    ColourStrips strips;
    Rows source;
    Rows colours;
    Rows positions; // a step of 0 if there are none
    int squaredColourRadius;
    int smallMove; // the greatest at which a walk ends
    int firstTile; // of this launch
    int steps;     // the most that a walk takes in this launch
    int resumes;   // whether an earlier launch has begun the walks
} ShiftParams;

enum { WALK_ENDED = -1 };

typedef struct {
    int x;
    int y;
    unsigned int colour;
    int start; // the pixel's place in the tile, or WALK_ENDED
} Walk;

/// What is known of a region, kept at the index of its first pixel.
typedef struct {
    unsigned int size;
    unsigned int sums[3];
    unsigned int carries; // a byte for each sum
    unsigned int mean;
    unsigned int nearestDistance;
    unsigned int nearest;
} Region;

enum { REGION_THREADS = 256, RUN_LIMIT = 16 };

typedef struct {
    Rows source;
    int width;
    int height;
    int channels;
    unsigned int pixels;
    int colourLimit; // modes are close if their squared distances are below both
    int positionLimit;
    unsigned int minSize;
} RegionParams;

END_SHARED_TYPES
