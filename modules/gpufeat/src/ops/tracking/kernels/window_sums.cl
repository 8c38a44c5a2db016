#pragma once

// Sums over a window that round exactly as those of OpenCV's SSE code do. That code takes each row in runs of
// eight samples, and adds their terms to four lanes of floats. What is left of the row goes to a fifth sum.
// The order within each of these chains is fixed, so threads make the terms together, and then one thread
// adds up each chain.

#include "ops/tracking/kernels/flow.h"

enum { CHAIN_LANES = 4, CHAINS = CHAIN_LANES + 1, MOST_SUMS = 3, CHAIN_STEP = 16, MOST_KNOWN_TERMS = 108 };

/// The floats of local memory for the terms of one sum. The padding spreads the chains over the banks.
#define SUM_FLOATS(threads) (FLOW_RUN * (threads) + 12 * CHAINS + CHAIN_STEP)
#define TERM_FLOATS(threads) (MOST_SUMS * SUM_FLOATS(threads))

/// A thread's run in each band of rows. The last run of a row may be its short tail.
typedef struct {
    int bandRows;
    int wholeRuns; // in a row
    int tailLength;
    int laneFloats;
    int sumFloats;
    int row; // within the band
    int run;
} Runs;

DEVICE Runs runsOf(int rowSamples, int rows, int threads, int thread) {
    const int runsInRow = (rowSamples + FLOW_RUN - 1) / FLOW_RUN;
    Runs runs;
    runs.bandRows = min(threads / runsInRow, rows);
    runs.wholeRuns = rowSamples / FLOW_RUN;
    runs.tailLength = rowSamples % FLOW_RUN;
    runs.laneFloats = (2 * runs.bandRows * runs.wholeRuns + 7) / 8 * 8 + 4;
    runs.sumFloats = SUM_FLOATS(threads);
    runs.row = thread / runsInRow;
    runs.run = thread % runsInRow;
    return runs;
}

/// @param joinsHalves Whether terms i and i + 4 of a run are added as integers first.
DEVICE void storeTerms(Runs runs, int sum, const int* values, bool joinsHalves, LOCAL float* terms) {
    terms += sum * runs.sumFloats;
    const bool isTail = runs.run == runs.wholeRuns;
    const int place = runs.row * runs.wholeRuns + runs.run;
    // The two kinds of run share their stores, since a subgroup has both.
    terms += isTail        ? CHAIN_LANES * runs.laneFloats + runs.row * runs.tailLength
             : joinsHalves ? place
                           : 2 * place;
    const int laneStep = isTail ? 1 : runs.laneFloats;
    UNROLL
    for (int lane = 0; lane < CHAIN_LANES; ++lane) {
        if (!isTail || lane < runs.tailLength)
            terms[lane * laneStep] =
                convert_float_rte(values[lane] + (joinsHalves && !isTail ? values[lane + 4] : 0));
        if (isTail ? lane + 4 < runs.tailLength : !joinsHalves)
            terms[lane * laneStep + (isTail ? 4 : 1)] = convert_float_rte(values[lane + 4]);
    }
}

/// Adds those of the four terms that are among the first `count`.
DEVICE float withQuadAdded(float total, float4 quad, int count) {
    total = count > 0 ? total + quad.x : total;
    total = count > 1 ? total + quad.y : total;
    total = count > 2 ? total + quad.z : total;
    return count > 3 ? total + quad.w : total;
}

/// `count` is a constant, so all loads start at once and no addition is conditional.
DEVICE float withKnownTermsAdded(float total, LOCAL const float* terms, int count) {
    UNROLL
    for (int i = 0; i < MOST_KNOWN_TERMS / 4; ++i)
        if (4 * i < count)
            total = withQuadAdded(total, ((LOCAL const float4*)terms)[i], count - 4 * i);
    return total;
}

/// Each quad is loaded a whole step before it is added.
DEVICE float withTermsAdded(float total, LOCAL const float* terms, int count) {
    LOCAL const float4* next = (LOCAL const float4*)terms;
    float4 quads[CHAIN_STEP / 4];
    UNROLL
    for (int i = 0; i < CHAIN_STEP / 4; ++i)
        quads[i] = *next++;
    for (; count >= CHAIN_STEP; count -= CHAIN_STEP) {
        UNROLL
        for (int i = 0; i < CHAIN_STEP / 4; ++i) {
            total = withQuadAdded(total, quads[i], 4);
            quads[i] = *next++;
        }
    }
    UNROLL
    for (int i = 0; i < CHAIN_STEP / 4; ++i)
        total = withQuadAdded(total, quads[i], count - 4 * i);
    return total;
}

/// Adds a band's terms to the thread's chain. With two subgroups, the first has the tails and the second the
/// lanes.
/// @param sums With fewer than MOST_SUMS, the halves of each run were joined.
/// @param isKnown Whether the window is a constant.
DEVICE float extendedChain(float total, Runs runs, int rows, int sums, int threads, bool isKnown,
                           LOCAL const float* terms, LOCAL float* totals) {
    const int firstLane = threads > 32 ? 32 : CHAIN_LANES;
    const bool isTail = threadIndex() < firstLane;
    const int sum = isTail ? threadIndex() : (threadIndex() - firstLane) / CHAIN_LANES;
    const int chain = isTail ? CHAIN_LANES : threadIndex() % CHAIN_LANES;
    if (sum >= sums)
        return total;
    terms += sum * runs.sumFloats + chain * runs.laneFloats;
    const int laneTerms = rows * runs.wholeRuns * (sums < MOST_SUMS ? 1 : 2);
    const int tailTerms = rows * runs.tailLength;
    if (isKnown) {
        // In one subgroup, the two kinds of chain go together as far as they can.
        const int together = threads > 32 ? 0 : min(laneTerms, tailTerms) / 4 * 4;
        total = withKnownTermsAdded(total, terms, together);
        if (isTail)
            total = withKnownTermsAdded(total, terms + together, tailTerms - together);
        else
            total = withKnownTermsAdded(total, terms + together, laneTerms - together);
    } else {
        total = withTermsAdded(total, terms, isTail ? tailTerms : laneTerms);
    }
    totals[sum * CHAINS + chain] = total;
    return total;
}

DEVICE float joinedChains(LOCAL const float* totals, int sum) {
    totals += sum * CHAINS;
    return totals[CHAIN_LANES] + ((totals[0] + totals[2]) + (totals[1] + totals[3]));
}
