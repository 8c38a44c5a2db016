#pragma once

// Correlation through transforms of one length, fused with the stages around them.
//
// The image is cut into strips that overlap. A strip's row is folded into half as many complex numbers and
// twisted, which makes a complex transform of it serve as a real one of twice the length. Columns are
// transformed in tiles that overlap too. A large template is cut into pieces: each meets the strip and rows
// that lie under it, and their products are summed before the way back.

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

enum {
    FFT_LENGTH = 512,
    STRIP_WIDTH = 2 * FFT_LENGTH,
    STRIP_LINES = 4, // rows or columns that a group transforms
    STRIP_THREADS = FFT_LENGTH / 8 * STRIP_LINES
};

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
/// The host's view of a complex number in doubles or in pairs of floats.
struct WideComplex {
    unsigned char bytes[16];
};
#endif

/// A batch: the strips over a rectangle of the result. Counts of rows are multiples of STRIP_LINES.
/// Spectra are stored by plane, then by strip, then as blocks of STRIP_LINES columns.
typedef struct {
    int left; // in the result
    int top;
    int marginX; // columns of zeros before the image
    int marginY;
    int stepX; // results across a strip
    int stepY; // results down a tile
    int imageStrips;
    int imageRows;
    int resultStrips;
    int resultRows;
} Strips;

/// If there are several across, their width is the strips' step. Their spectra are stored as strips of
/// FFT_LENGTH rows.
typedef struct {
    int width;
    int height;
    int across;
    int down;
} Pieces;

/// Each result sums the correlations of some successive planes of the image with as many of the template.
/// A result has four bits of each list.
typedef struct {
    Offset firstImagePlanes;
    Offset firstTemplatePlanes;
    Offset termCounts;
    int count;
    int padding;
} ResultPlanes;

END_SHARED_TYPES
