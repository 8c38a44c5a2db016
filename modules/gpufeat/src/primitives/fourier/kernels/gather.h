#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

/// A thread writes GATHER_TURNS elements.
enum { GATHER_THREADS = 256, GATHER_TURNS = 4 };

/// Where the elements of an array lie, in floats or doubles.
typedef struct {
    Offset offset;
    unsigned steps[3];
    int isAligned; // whether a complex element can move in one access
} Strides;

/// A factor in both precisions.
typedef struct {
    Offset doubleBits;
    float asFloat;
    float unused;
} Scale;

typedef struct {
    Strides from;
    Strides to;
    Strides operand;
    Scale scale;
    int firstX;     // earlier columns are left alone
    int extents[3]; // of the output
    int filled[3];  // a copy has zeros beyond these
    int isFromReal;
    int multiplies; // by the operand
    int subtracts;  // the operand
    // The lengths of a spectrum's transform. The height is 1 if each row has its own.
    int width;
    int height;
    // A group's threads form rows of 2^shift along the fast axis, which follow each other along the next.
    int fastAxis;
    int nextAxis;
    int shift;
    int fastTiles;
    int nextTiles;
    int unused;
} FieldParams;

END_SHARED_TYPES
