// From the spectra of the results' rows to scores, or to exact sums of products.

#include "primitives/correlation/kernels/double_precision.cl"

#include "ops/templates/kernels/byte_scores.h"
#include "ops/templates/kernels/spectral_rules.cl"
#include "ops/templates/kernels/tile_energies.cl"
#include "primitives/correlation/kernels/strip_stages.cl"

/// About the windows' means, if there are sums.
DEVICE void restoreEnergies(double* energies, GLOBAL const Complex* results,
                            GLOBAL const TemplateTerms* terms, Strips s, ScorePlanes planes, bool hasMasks,
                            GLOBAL const Complex* roots, LOCAL Complex* cells) {
    double weighted[ROW_VALUES] = {0.0};
    int plane = 1;
    do { // PoCL compiles what follows twice if a loop with barriers might not run
        double values[ROW_VALUES];
        restoreRow(values, results, plane, s, roots, cells);
        GLOBAL const ChannelTerms* own = terms->channels + max(plane - 2, 0) / (hasMasks ? 2 : 1);
        const double inverse = as_double(own->inverseMaskSum);
        const double weightSum = as_double(own->weightSum);
        UNROLL
        for (int i = 0; i < ROW_VALUES; ++i) {
            const double mean = values[i] * inverse;
            if (plane == 1)
                energies[i] = values[i];
            else if (!hasMasks)
                energies[i] = fma(-mean, values[i], energies[i]);
            else if (plane % 2 != 0)
                energies[i] = fma(-mean, fma(-mean, weightSum, 2.0 * weighted[i]), energies[i]);
            weighted[i] = values[i];
        }
    } while (++plane < 2 + planes.sums * (hasMasks ? 2 : 1));
}

/// A squared difference that some window of the map is known to reach. A narrow map leaves a thread one
/// window, which may be a perfect match, so the group's mean counts too.
DEVICE float differenceReached(const double* products, const double* energies, Precision precision, Strips s,
                               FloatMap map, ScoreRules rules, LOCAL Complex* cells) {
    float largest = 0.0f;
    if (!rules.isNormed) {
        UNROLL
        for (int i = 0; i < ROW_VALUES; ++i)
            if (isResult(s, i, map.width, map.height))
                largest = fmax(largest, (float)squaredDifference(products[i], energies[i], precision));
    }
    return fmax(largest, groupFloatSum(largest / STRIP_THREADS, STRIP_THREADS, (LOCAL int*)cells));
}

TUNED_KERNEL(scorePlainRows, STRIP_THREADS, 3)
(GLOBAL const Complex* results, GLOBAL const Complex* roots, GLOBAL uchar* scores, GLOBAL uint* needsRepair,
 Strips s, FloatMap map, ScoreRules rules) {
    SHARED Complex cells[STRIP_CELLS];
    double products[ROW_VALUES];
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
    double energies[ROW_VALUES] = {0.0};
    restoreEnergies(energies, results, terms, s, planes, hasMasks, roots, cells);
    double products[ROW_VALUES];
    restoreRow(products, results, 0, s, roots, cells);
    // On a flat image the roundings of a long sum of products all go one way.
    const int runs = (pieces.across * pieces.down * planes.channels + 3) / 4;
    const Precision precision = precisionOf((double)tileEnergy * runs, terms, planes.weights, rules);
    const float largest = differenceReached(products, energies, precision, s, map, rules, cells);
    GLOBAL float* row = resultAt(scores, map, placeInStrips(s).x, placeInStrips(s).y);
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        if (isResult(s, i, map.width, map.height))
            storeScore(row + i * FFT_SPAN, checkedScore(products[i], energies[i], largest, precision, rules),
                       needsRepair);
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

ROWS_KERNEL(scoreRowsWithEnergies, 2, false)
ROWS_KERNEL(scoreWeightedRows, 1, true)

/// For finish_byte_scores.cl: a map of each sum's low word, and one of its high word if `mapCount` is 2.
TUNED_KERNEL(roundRows, STRIP_THREADS, 3)
(GLOBAL const Complex* results, GLOBAL const Complex* roots, GLOBAL uint* maps, Strips s, Planes planes,
 int mapCount) {
    SHARED Complex cells[STRIP_CELLS];
    double sums[ROW_VALUES];
    restoreRow(sums, results, 0, s, roots, cells);
    GLOBAL uint* row = maps + ((Offset)placeInStrips(s).y * planes.pitch + placeInStrips(s).x);
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i) {
        // The last place of this number is worth one.
        const Offset bits = as_ulong(sums[i] + 0x1.8p52);
        const bool isStored = isResult(s, i, planes.pitch, planes.rows);
        if (isStored)
            row[i * FFT_SPAN] = (uint)bits;
        if (isStored && mapCount > 1)
            row[planes.area + i * FFT_SPAN] = (uint)(bits >> 32) & 0xFFFFU;
    }
}
