#pragma once

#include "primitives/numbers/kernels/sums.h"
#include "runtime/kernels/rows.h"

BEGIN_SHARED_TYPES

/// A matrix as rows of samples, channels interleaved. A kernel is compiled for one size of sample.
typedef struct {
    Rows rows;
    int samples; // in a row
    int height;
    int channels;
    int number; // NUMBER_...
} Samples;

// A group takes a tile: some columns of a band of rows, a chunk of rows at a time. A thread has a column, and
// then a run of one channel's pixels in one row.
enum { INTEGRAL_THREADS = 128, INTEGRAL_CHUNK = 16, INTEGRAL_RUNS = INTEGRAL_THREADS / INTEGRAL_CHUNK };
// A tile adds up the totals of all the bands above it, so there are few. With more edges than this for each
// thread to add, joinTileEdges runs first.
enum { INTEGRAL_MAX_BANDS = 64, INTEGRAL_MAX_EDGES = 4 };
enum { STORE_32S, STORE_32F, STORE_64F };

typedef struct {
    Samples source;
    Rows target;
    Offset edges; // where they start in the scratch, after the columns' totals
    int height;   // of the target
    int tileSamples;
    int runs; // of each channel in a tile's row
    int bandRows;
    int sumsRows; // as well as columns; the target then starts with a row and a column of zeros
    int squares;
    int store;          // STORE_...
    int isFirstPass;    // which finds each tile's totals, for the tiles below it and to its right
    int edgesAreJoined; // by joinTileEdges
} IntegralParams;

enum { SPECTRUM_THREADS = 256, SPECTRUM_ROWS = 2 };

typedef struct {
    Rows a;
    Rows b;
    Rows product;
    int samples;
    int height;
    int isPacked;
    int rowsAreSeparate;
    int conjugatesB;
    float scale;
} SpectrumParams;

END_SHARED_TYPES
