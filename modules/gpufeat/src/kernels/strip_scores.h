#pragma once

// Scores through transforms of one length, fused with the stages around them.
//
// The image is cut into strips 512 wide that overlap by the template's width, and these are put end to end.
// A batch is a run of the resulting rows. Its first half is the real part of a complex image and its second
// half the imaginary part, which a real template does not mix.

#include "kernels/score_maps.h"

BEGIN_SHARED_TYPES

enum {
    STRIP_LENGTH = 512,
    STRIP_LINES = 4, // rows or columns that a group transforms
    STRIP_THREADS = STRIP_LENGTH / 8 * STRIP_LINES
};

/// The image has a plane for each channel, then any of their squares; the template the same, but of its mask.
/// The results are the products, then any energies, then `sumPlanes` of sums. A plane of spectra is stored as
/// blocks of STRIP_LINES columns.
typedef struct {
    int stepX; // windows across a strip
    int stepY; // windows down one transform of columns
    int stripRows;
    int firstRow;
    int halfRows;  // of windows, in each part
    int planeRows; // those and the rows that they reach into
    int channels;
    int hasSquares;
    int sumPlanes;
} Strips;

END_SHARED_TYPES
