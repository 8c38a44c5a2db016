#pragma once

#include "ops/arithmetic/kernels/arithmetic.h"

BEGIN_SHARED_TYPES

// Any number of channels divides the lanes, and they divide the threads. Every fourth row of any matrix is
// aligned alike, so a group stays with one such phase of the rows.
enum { TALLY_LANES = 12, LANE_SETS = 16, STATISTICS_THREADS = LANE_SETS * TALLY_LANES, ROW_PHASES = 4 };
// It must not depend on the device, as the order of additions would.
enum { STATISTICS_MAX_GROUPS = 132 * ROW_PHASES };
// A thread loads as many rows of a column at once as its registers hold.
enum { TALLIED_ROWS = 24 };
#define ROWS_AT_ONCE(sampleBytes, hasMask)                                                                   \
    (TALLIED_ROWS / ((sampleBytes) == 8 || ((hasMask) && (sampleBytes) < 4) ? 2 : 1))

// Bit numbers of cv::gpufeat::Statistic.
enum {
    WANT_COUNT,
    WANT_SUM,
    WANT_ABS_SUM,
    WANT_SQR_SUM,
    WANT_MEAN,
    WANT_STDDEV,
    WANT_MIN,
    WANT_MAX,
    WANT_ABS_MIN,
    WANT_ABS_MAX,
    WANT_KINDS
};
// What is gathered for them. The extremes are keys that sort as whole numbers, and the lowest are inverted,
// so that 0 stands for none and all are maxima. Unsigned samples have no tallies of their absolute values.
enum {
    TALLY_COUNT,
    TALLY_SUM,
    TALLY_ABS_SUM,
    TALLY_SQR_SUM,
    TALLY_MIN,
    TALLY_MAX,
    TALLY_ABS_MIN,
    TALLY_KINDS
};

typedef struct {
    Samples source;
    Rows mask; // whose step is 0 if there is none
    Rows target;
    int wanted;  // bits WANT_...
    int tallied; // bits TALLY_...
    int groups;
    int columns; // of aligned words or doubles: enough for a row of any phase, and a multiple of the channels
    int sumsDoubles;
} StatisticsParams;

END_SHARED_TYPES
