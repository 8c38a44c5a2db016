#pragma once

#include "primitives/image/kernels/sample_types.h"

BEGIN_SHARED_TYPES

/// A caller's image in device memory.
typedef struct {
    Offset offset;
    Offset step;
    int width;
    int height;
    int channels;
    int sampleType;
} SourceImage;

enum { EXTREMES_GROUPS = 256, EXTREMES_THREADS = 256 };

/// Ordered keys of the lowest and highest finite value that one group saw.
typedef struct {
    unsigned int lowest;
    unsigned int highest;
} Extremes;

enum { IMPORT_THREADS = 256, IMPORT_TILE_WORDS = 64, IMPORT_TILE_ROWS = 16 };

typedef struct {
    SourceImage source;
    Offset target;   // of the word that holds the source's first pixel
    int targetPitch; // a multiple of 4
    int lead;        // bytes of that word before the pixel
    int tilesAcross;
    int isMask; // store 255 for each value but 0
    float low;  // the range of samples wider than 8 bits, unless it comes from extremes
    float high;
    int useExtremes;
    int clearedWords;
} ImportParams;

END_SHARED_TYPES
