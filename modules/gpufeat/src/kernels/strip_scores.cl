// From the spectra of the results' rows to scores, or to exact sums of products.

#include "kernels/byte_scores.h"
#include "kernels/spectral_rules.cl"
#include "kernels/strip_layout.cl"

BEGIN_SHARED_TYPES

/// Gives the thread's 8 windows in the real part, and its 8 in the imaginary part.
DEVICE void restoreRows(double (*parts)[8], GLOBAL const double2* results, int plane, Strips s,
                        GLOBAL const double2* roots, LOCAL double2* cells) {
    double2 v[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = results[placeInRows(plane, s.halfRows, i)];
    transform512(v, roots, cells);
    UNROLL
    for (int i = 0; i < 8; ++i) {
        parts[0][i] = v[i].x;
        parts[1][i] = -v[i].y;
    }
}

/// How many elements of a row are windows of the map.
DEVICE int windowsInRow(Strips s, int2 start, int width, int height) {
    return start.y < height ? min(s.stepX, width - start.x) : 0;
}

DEVICE void scoreRows(GLOBAL const double2* results, GLOBAL const double* tileEnergies,
                      GLOBAL const TemplateTerms* terms, GLOBAL const double2* roots, GLOBAL uchar* scores,
                      GLOBAL uint* needsRepair, Strips s, ScoreMap map, bool hasEnergies,
                      LOCAL double2* cells) {
    double values[2][8];
    double energies[2][8] = {{0.0}};
    for (int plane = 1; plane < (hasEnergies ? 2 + s.sumPlanes : 1); ++plane) {
        restoreRows(values, results, plane, s, roots, cells);
        const double share = -as_double(terms->channels[0].inverseMaskSum);
        UNROLL
        for (int i = 0; i < 16; ++i)
            energies[i / 8][i % 8] =
                fma(values[i / 8][i % 8], plane == 1 ? 1.0 : share * values[i / 8][i % 8],
                    energies[i / 8][i % 8]);
    }
    restoreRows(values, results, 0, s, roots, cells);
    Precision precision = {0.0};
    if (hasEnergies)
        precision = precisionOf(tileEnergies[rowOfThread() / s.stepY], terms, 1, map);
    UNROLL
    for (int part = 0; part < 2; ++part) {
        const int2 start = startOfRow(s, part);
        const int windows = windowsInRow(s, start, map.width, map.height);
        double largest = 0.0;
        UNROLL
        for (int i = 0; i < 8; ++i)
            if (!map.isNormed && elementOfThread(i) < windows)
                largest = fmax(largest, squaredDifference(values[part][i], energies[part][i], precision));
        UNROLL
        for (int i = 0; i < 8; ++i)
            if (elementOfThread(i) < windows)
                storeScore(scoreAt(scores, map, start.x + elementOfThread(i), start.y),
                           hasEnergies
                               ? checkedScore(values[part][i], energies[part][i], largest, precision, map)
                               : plainScore(values[part][i], map),
                           needsRepair);
    }
}

#define ROWS_KERNEL(name, resident, hasEnergies)                                                             \
    TUNED_KERNEL(name, STRIP_THREADS, resident)                                                              \
    (GLOBAL const double2* results, GLOBAL const double* tileEnergies, GLOBAL const TemplateTerms* terms,    \
     GLOBAL const double2* roots, GLOBAL uchar* scores, GLOBAL uint* needsRepair, Strips s, ScoreMap map) {  \
        SHARED double2 cells[STRIP_LENGTH * STRIP_LINES];                                                    \
        scoreRows(results, tileEnergies, terms, roots, scores, needsRepair, s, map, hasEnergies, cells);     \
    }

ROWS_KERNEL(scorePlainRows, 3, false)
ROWS_KERNEL(scoreRowsWithEnergies, 2, true)

/// For finish_byte_scores.cl: each sum is shared out among `mapCount` maps of 32 bits.
TUNED_KERNEL(roundRows, STRIP_THREADS, 3)
(GLOBAL const double2* results, GLOBAL const double2* roots, GLOBAL uint* maps, Strips s, Planes planes,
 int mapCount) {
    SHARED double2 cells[STRIP_LENGTH * STRIP_LINES];
    double sums[2][8];
    restoreRows(sums, results, 0, s, roots, cells);
    for (int map = 0; map < mapCount; ++map) {
        UNROLL
        for (int part = 0; part < 2; ++part) {
            const int2 start = startOfRow(s, part);
            GLOBAL uint* row = maps + (map * planes.area + (Offset)start.y * planes.pitch + start.x);
            UNROLL
            for (int i = 0; i < 8; ++i) {
                const double most = 4294967295.0;
                const double rest = sums[part][i] + (0.5 - map * most);
                if (elementOfThread(i) < windowsInRow(s, start, planes.pitch, planes.rows))
                    row[elementOfThread(i)] = rest < 0.0 ? 0 : rest > most ? ~0U : (uint)rest;
            }
        }
    }
}

END_SHARED_TYPES
