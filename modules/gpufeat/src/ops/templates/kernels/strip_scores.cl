#pragma once

// From the spectra of the results' rows to scores, or to exact sums of products. Include a precision first.

#include "ops/templates/kernels/byte_scores.h"
#include "ops/templates/kernels/spectral_rules.cl"
#include "ops/templates/kernels/tile_energies.cl"
#include "primitives/correlation/kernels/strip_stages.cl"

/// About the windows' means, if there are sums.
DEVICE void restoreEnergies(Real* energies, GLOBAL const Complex* results, GLOBAL const TemplateTerms* terms,
                            Strips s, ScorePlanes planes, bool hasMasks, GLOBAL const Complex* roots,
                            LOCAL Complex* cells) {
    Real weighted[ROW_VALUES];
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        energies[i] = weighted[i] = realOf(0.0f);
    int plane = 1;
    do { // PoCL compiles what follows twice if a loop with barriers might not run
        Real values[ROW_VALUES];
        restoreRow(values, results, plane, s, roots, cells);
        GLOBAL const ChannelTerms* own = terms->channels + max(plane - 2, 0) / (hasMasks ? 2 : 1);
        const Real inverse = realOfDouble(own->inverseMaskSum);
        const Real weightSum = realOfDouble(own->weightSum);
        UNROLL
        for (int i = 0; i < ROW_VALUES; ++i) {
            const Real minusMean = realProduct(realNegated(values[i]), inverse);
            if (plane == 1)
                energies[i] = values[i];
            else if (!hasMasks)
                energies[i] = realFma(minusMean, values[i], energies[i]);
            else if (plane % 2 != 0)
                energies[i] = realFma(minusMean, realFma(minusMean, weightSum, realScaled(weighted[i], 2.0f)),
                                      energies[i]);
            weighted[i] = values[i];
        }
    } while (++plane < 2 + planes.sums * (hasMasks ? 2 : 1));
}

/// A squared difference that some window of the map is known to reach. A narrow map leaves a thread one
/// window, which may be a perfect match, so the group's mean counts too.
DEVICE float differenceReached(const Real* products, const Real* energies, Precision precision, Strips s,
                               FloatMap map, ScoreRules rules, LOCAL Complex* cells) {
    float largest = 0.0f;
    if (!rules.isNormed) {
        UNROLL
        for (int i = 0; i < ROW_VALUES; ++i)
            if (isResult(s, i, map.width, map.height))
                largest =
                    fmax(largest, (float)roughOf(squaredDifference(products[i], energies[i], precision)));
    }
    return fmax(largest, groupFloatSum(largest / STRIP_THREADS, STRIP_THREADS, (LOCAL int*)cells));
}

DEVICE void scorePlainRows(GLOBAL const Complex* results, GLOBAL const Complex* roots, GLOBAL uchar* scores,
                           GLOBAL uint* needsRepair, Strips s, FloatMap map, ScoreRules rules,
                           LOCAL Complex* cells) {
    Real products[ROW_VALUES];
    restoreRow(products, results, 0, s, roots, cells);
    GLOBAL float* row = resultAt(scores, map, placeInStrips(s).x, placeInStrips(s).y);
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        if (isResult(s, i, map.width, map.height))
            storeScore(row + i * FFT_SPAN, plainScore(products[i], rules), needsRepair);
}

DEVICE void scoreRows(GLOBAL const Complex* results, GLOBAL const float* rowEnergies,
                      GLOBAL const TemplateTerms* terms, GLOBAL const Complex* roots, GLOBAL uchar* scores,
                      GLOBAL uint* needsRepair, Strips s, Pieces pieces, ScorePlanes planes, FloatMap map,
                      ScoreRules rules, bool hasMasks, LOCAL Complex* cells) {
    const float tileEnergy = energyOfTile(rowEnergies, s, pieces, planes, (LOCAL int*)cells);
    Real energies[ROW_VALUES];
    restoreEnergies(energies, results, terms, s, planes, hasMasks, roots, cells);
    Real products[ROW_VALUES];
    restoreRow(products, results, 0, s, roots, cells);
    // On a flat image the roundings of a long sum of products all go one way.
    const int runs = (pieces.across * pieces.down * planes.channels + 3) / 4;
    const Precision precision = precisionOf((Rough)tileEnergy * runs, terms, planes.weights, rules);
    const float largest = differenceReached(products, energies, precision, s, map, rules, cells);
    GLOBAL float* row = resultAt(scores, map, placeInStrips(s).x, placeInStrips(s).y);
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        if (isResult(s, i, map.width, map.height))
            storeScore(row + i * FFT_SPAN, checkedScore(products[i], energies[i], largest, precision, rules),
                       needsRepair);
}

/// For finish_byte_scores.cl: a map of each sum's low word, and one of its high word if `mapCount` is 2.
DEVICE void roundRows(GLOBAL const Complex* results, GLOBAL const Complex* roots, GLOBAL uint* maps, Strips s,
                      Planes planes, int mapCount, LOCAL Complex* cells) {
    Real sums[ROW_VALUES];
    restoreRow(sums, results, 0, s, roots, cells);
    GLOBAL uint* row = maps + ((Offset)placeInStrips(s).y * planes.pitch + placeInStrips(s).x);
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i) {
        const Offset bits = bitsOfNearestWhole(sums[i]);
        const bool isStored = isResult(s, i, planes.pitch, planes.rows);
        if (isStored)
            row[i * FFT_SPAN] = (uint)bits;
        if (isStored && mapCount > 1)
            row[planes.area + i * FFT_SPAN] = (uint)(bits >> 32) & 0xFFFFU;
    }
}

#define ROWS_KERNEL(name, resident, hasMasks)                                                                \
    TUNED_KERNEL(name, STRIP_THREADS, resident)                                                              \
    (GLOBAL const Complex* results, GLOBAL const float* rowEnergies, GLOBAL const TemplateTerms* terms,      \
     GLOBAL const Complex* roots, GLOBAL uchar* scores, GLOBAL uint* needsRepair, Strips s, Pieces pieces,   \
     ScorePlanes planes, FloatMap map, ScoreRules rules) {                                                   \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        scoreRows(results, rowEnergies, terms, roots, scores, needsRepair, s, pieces, planes, map, rules,    \
                  hasMasks, cells);                                                                          \
    }

/// `resident` groups of the lighter kernels fit on a multiprocessor.
#define STRIP_SCORE_KERNELS(precision, resident)                                                             \
    TUNED_KERNEL(scorePlainRows##precision, STRIP_THREADS, resident)                                         \
    (GLOBAL const Complex* results, GLOBAL const Complex* roots, GLOBAL uchar* scores,                       \
     GLOBAL uint* needsRepair, Strips s, FloatMap map, ScoreRules rules) {                                   \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        scorePlainRows(results, roots, scores, needsRepair, s, map, rules, cells);                           \
    }                                                                                                        \
    TUNED_KERNEL(roundRows##precision, STRIP_THREADS, resident)                                              \
    (GLOBAL const Complex* results, GLOBAL const Complex* roots, GLOBAL uint* maps, Strips s, Planes planes, \
     int mapCount) {                                                                                         \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        roundRows(results, roots, maps, s, planes, mapCount, cells);                                         \
    }                                                                                                        \
    ROWS_KERNEL(scoreRowsWithEnergies##precision, 2, false)                                                  \
    ROWS_KERNEL(scoreWeightedRows##precision, 1, true)
