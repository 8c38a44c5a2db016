#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

// The values of Warper::Projection.
enum { SURFACE_PLANE, SURFACE_CYLINDER, SURFACE_SPHERE };

/// Where the positions in the source come from.
enum {
    MAPPING_SURFACE,
    MAPPING_MAPS,
    MAPPING_AFFINE,      // in the fixed-point arithmetic of OpenCV 4
    MAPPING_PERSPECTIVE, // in its doubles
    MAPPING_FLOAT_MATRIX // either of those in floats, as in OpenCV 5
};

/// A group makes a tile of the output. A thread keeps to one column.
enum {
    WARP_GROUP_SIZE = 256,
    WARP_TILE_COLUMNS = 64,
    WARP_ROWS_AT_ONCE = WARP_GROUP_SIZE / WARP_TILE_COLUMNS,
    WARP_MAX_TILE_ROWS = 32
};

/// How many bytes from its first tap a kernel that loads words may read.
enum { WARP_WORD_REACH = 12 };

/// The maps of cv::remap. The second is absent if its step is 0.
typedef struct {
    Rows first, second;
    /// Between neighbours in a map of floats. It is 0 for pairs of shorts, whose second map has the 32nds.
    int floatStride;
    int isRelative;
} MapLayout;

/// From the pixels of an output to positions in a source.
typedef struct {
    Offset exactMatrix[9]; // the bits of doubles
    MapLayout maps;
    int kind;
    /// The steps in a pixel that positions are rounded to, or 0 if they are not.
    int steps;
    /// OpenCV 4 starts each block of this many columns of a perspective warp afresh.
    int blockColumns;
    int surface;
    /// Whether the output is the camera's image and the source is the surface.
    int isBackward;
    /// From a ray to the image; if backward, the reverse.
    float matrix[9];
    float scale;
    /// Where the plane's middle is, in units of the scale.
    float planeX, planeY, planeDistance;
    /// The corner of the surface's region.
    int left, top;
    /// Of the output.
    int width, height;
    int tileRows;
    /// Whether the output's rows cut steeply across the source's. A subgroup then takes 8x4 pixels, not 32x1.
    int isSteep;
} Mapping;

typedef struct {
    Rows source, target, mask;
    /// Each channel of the constant border, as a sample's bits and as a number.
    Offset fillBits[4];
    float fill[4];
    int sourceWidth, sourceHeight;
    /// How many steps of position (see stepsPerPixel) have all that they read inside the source; at most 2^22
    /// less a pixel.
    unsigned innerWidth, innerHeight;
    int channels;
    int border;
    int hasMask;
} Sampling;

enum { MOST_TAPS = 8 };

/// What the other kernels have as constants.
typedef struct {
    int depth;
    int pixelBytes;
    int taps; // along each axis
} AnyFormat;

END_SHARED_TYPES
