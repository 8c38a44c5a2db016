#pragma once

#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// After the bins comes the count of values that are not finite.
enum { RESIDUAL_BINS = 101, RESIDUAL_COUNTS = 102, RESIDUAL_THREADS = 256, RESIDUAL_TURNS = 4 };

typedef struct {
    Offset deviation;  // a double
    float binsPerUnit; // 0 outside the range of shells; NaN if floats cannot be trusted with it
    float unused;
} ShellNoise;

typedef struct {
    Rows observed;
    Rows reference;
    int firstSpectrum; // of the call's
    int width;         // of one spectrum
    int height;
    int depth;
    int shellsEnd; // stands for all shells above the range
    int groupsEach;
} ResidualParams;

END_SHARED_TYPES
