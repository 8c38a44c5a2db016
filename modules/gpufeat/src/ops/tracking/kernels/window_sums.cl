#pragma once

// Sums over a window that round exactly as those of OpenCV's SSE code do. That code takes each row in runs of
// eight samples, and adds their terms to four lanes of floats. What is left of the row goes to a fifth sum.
// The order within each of these chains is fixed, so threads make the terms together, and then one thread
// adds up each chain.

#include "ops/tracking/kernels/flow.h"

enum { CHAIN_LANES = 4, CHAINS = CHAIN_LANES + 1, MOST_SUMS = 3, CHAIN_STEP = 16 };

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

DEVICE Runs runsOf(int rowSamples, int rows, int threads) {
    const int runsInRow = (rowSamples + FLOW_RUN - 1) / FLOW_RUN;
    Runs runs;
    runs.bandRows = min(threads / runsInRow, rows);
    runs.wholeRuns = rowSamples / FLOW_RUN;
    runs.tailLength = rowSamples % FLOW_RUN;
    runs.laneFloats = (2 * runs.bandRows * runs.wholeRuns + 7) / 8 * 8 + 4;
    runs.sumFloats = SUM_FLOATS(threads);
    runs.row = threadIndex() / runsInRow;
    runs.run = threadIndex() % runsInRow;
    return runs;
}

/// @param joinsHalves Whether terms i and i + 4 of a run are added as integers first.
DEVICE void storeTerms(Runs runs, int sum, const int* values, bool joinsHalves, LOCAL float* terms) {
    terms += sum * runs.sumFloats;
    if (runs.run == runs.wholeRuns) {
        UNROLL
        for (int i = 0; i < FLOW_RUN - 1; ++i)
            if (i < runs.tailLength)
                terms[CHAIN_LANES * runs.laneFloats + runs.row * runs.tailLength + i] =
                    convert_float_rte(values[i]);
        return;
    }
    const int place = runs.row * runs.wholeRuns + runs.run;
    UNROLL
    for (int lane = 0; lane < CHAIN_LANES; ++lane) {
        LOCAL float* chain = terms + lane * runs.laneFloats;
        if (joinsHalves) {
            chain[place] = convert_float_rte(values[lane] + values[lane + 4]);
        } else {
            chain[2 * place] = convert_float_rte(values[lane]);
            chain[2 * place + 1] = convert_float_rte(values[lane + 4]);
        }
    }
}

/// Adds a band's terms to the chain with the thread's number.
DEVICE float extendedChain(float total, Runs runs, int rows, bool joinsHalves, LOCAL const float* terms) {
    const int chain = threadIndex() % CHAINS;
    LOCAL const float4* quads =
        (LOCAL const float4*)(terms + threadIndex() / CHAINS * runs.sumFloats + chain * runs.laneFloats);
    int left = rows * (chain == CHAIN_LANES ? runs.tailLength : runs.wholeRuns * (joinsHalves ? 1 : 2));
    for (; left >= CHAIN_STEP; left -= CHAIN_STEP, quads += CHAIN_STEP / 4) {
        UNROLL
        for (int i = 0; i < CHAIN_STEP / 4; ++i) {
            const float4 quad = quads[i];
            total = total + quad.x + quad.y + quad.z + quad.w;
        }
    }
    UNROLL
    for (int i = 0; i < CHAIN_STEP / 4; ++i) {
        const float4 quad = quads[i];
        total += 4 * i < left ? quad.x : 0.0f;
        total += 4 * i + 1 < left ? quad.y : 0.0f;
        total += 4 * i + 2 < left ? quad.z : 0.0f;
        total += 4 * i + 3 < left ? quad.w : 0.0f;
    }
    return total;
}

DEVICE float joinedChains(LOCAL const float* totals, int sum) {
    totals += sum * CHAINS;
    return totals[CHAIN_LANES] + ((totals[0] + totals[2]) + (totals[1] + totals[3]));
}
