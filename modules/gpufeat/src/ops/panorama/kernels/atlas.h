#pragma once

#include "primitives/image/kernels/source_image.h"
#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

enum { ATLAS_THREADS = 256 };

/// One image among several in a buffer. A pixel is four floats: three colours and the mask's value.
typedef struct {
    int first;     // of its pixels in the buffer
    int left, top; // on the panorama
    int width, height;
} AtlasImage;

END_SHARED_TYPES
