// From the image and the template to the spectra of the results' rows.

#include "kernels/fft512.cl"
#include "kernels/spectral_rules.cl"
#include "kernels/strip_layout.cl"

BEGIN_SHARED_TYPES

DEVICE void storeRows(const double2* v, GLOBAL double2* spectra, int planeRows) {
    UNROLL
    for (int i = 0; i < 8; ++i)
        spectra[placeInRows(groupY(), planeRows, i)] = v[i];
}

/// Zeros follow the plane's last row.
DEVICE void loadColumns(double2* v, GLOBAL const double2* spectra, int plane, int planeRows, int top) {
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = top + elementOfThread(i) < planeRows ? spectra[placeInColumns(plane, planeRows, top, i)]
                                                    : complexOf(0.0, 0.0);
}

/// The grid is rows by planes.
TUNED_KERNEL(transformImageRows, STRIP_THREADS, 3)
(GLOBAL const uchar* pixels, GLOBAL const double2* roots, GLOBAL double2* spectra, GLOBAL uint* needsRepair,
 SourceImage image, Strips s, int left, int top) {
    SHARED double2 cells[STRIP_LENGTH * STRIP_LINES];
    if (s.firstRow == 0 && groupX() == 0 && groupY() == 0 && threadIndex() == 0)
        *needsRepair = 0;
    const bool squares = groupY() == s.channels;
    double2 v[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = complexOf(0.0, 0.0);
    for (int channel = squares ? 0 : groupY(); channel < min(groupY() + 1, s.channels); ++channel) {
        float parts[2][8];
        UNROLL
        for (int part = 0; part < 2; ++part) {
            const int2 start = startOfRow(s, part);
            loadSamples(parts[part], 8, pixels, image, start.x + elementOfThread(0) - left, start.y - top,
                        FFT_SPAN, 0, channel);
        }
        UNROLL
        for (int i = 0; i < 8; ++i) {
            const double2 pair = complexOf(parts[0][i], parts[1][i]);
            v[i] = squares ? complexOf(fma(pair.x, pair.x, v[i].x), fma(pair.y, pair.y, v[i].y)) : pair;
        }
    }
    transform512(v, roots, cells);
    storeRows(v, spectra, s.planeRows);
}

/// Divided by the area, as the inverse transforms are not. The grid is rows by planes.
KERNEL(transformTemplateRows, STRIP_THREADS)
(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL const TemplateTerms* terms,
 GLOBAL const double2* roots, GLOBAL double2* spectra, SourceTemplate templ, int measure, int left, int top) {
    SHARED double2 cells[STRIP_LENGTH * STRIP_LINES];
    const int channel = min(groupY(), templ.pixels.channels - 1);
    const int y = rowOfThread() - top;
    float samples[8];
    loadSamples(samples, 8, pixels, templ.pixels, elementOfThread(0) - left, y, FFT_SPAN, 0, channel);
    double2 v[8];
    UNROLL
    for (int i = 0; i < 8; ++i) {
        const double m = maskAt(mask, templ, elementOfThread(i) - left, y, 0);
        const double factor = groupY() == channel ? factorOf(samples[i], m, terms, channel, measure) : m;
        v[i] = complexOf(factor * (1.0 / STRIP_LENGTH / STRIP_LENGTH), 0.0);
    }
    transform512(v, roots, cells);
    storeRows(v, spectra, groupsInX() * STRIP_LINES);
}

/// The grid is columns by planes.
KERNEL(transformTemplateColumns, STRIP_THREADS)
(GLOBAL const double2* rows, GLOBAL const double2* roots, GLOBAL double2* spectra, int planeRows) {
    SHARED double2 cells[STRIP_LENGTH * STRIP_LINES];
    double2 v[8];
    loadColumns(v, rows, groupY(), planeRows, 0);
    transform512(v, roots, cells);
    UNROLL
    for (int i = 0; i < 8; ++i)
        spectra[placeInColumns(groupY(), STRIP_LENGTH, 0, i)] = v[i];
}

/// Forward, times the template, and back. It leaves conjugates, so that the way back is a forward transform
/// too. The grid is columns by tiles by results.
DEVICE void correlateColumns(GLOBAL const double2* image, GLOBAL const double2* templ,
                             GLOBAL const double2* roots, GLOBAL double2* results,
                             GLOBAL double* tileEnergies, Strips s, int channels, LOCAL double2* cells) {
    const int result = groupZ();
    const int top = groupY() * s.stepY;
    const int firstPlane = result == 0 ? 0 : result == 1 ? channels : result - 2;
    double2 sums[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        sums[i] = complexOf(0.0, 0.0);
    for (int term = 0; term < (result == 0 ? channels : 1); ++term) {
        double2 v[8];
        loadColumns(v, image, firstPlane + term, s.planeRows, top);
        transform512(v, roots, cells);
        if (result == 1 && groupX() == 0 && threadIndex() == 0)
            tileEnergies[groupY()] = v[0].x + v[0].y;
        UNROLL
        for (int i = 0; i < 8; ++i)
            sums[i] = addTimesConjugate(
                sums[i], templ[placeInColumns(result == 0 ? term : channels, STRIP_LENGTH, 0, i)], v[i]);
    }
    transform512(sums, roots, cells);
    UNROLL
    for (int i = 0; i < 8; ++i)
        if (elementOfThread(i) < min(s.stepY, s.halfRows - top))
            results[placeInColumns(result, s.halfRows, top, i)] = sums[i];
}

#define COLUMNS_KERNEL(name, resident, channels)                                                             \
    TUNED_KERNEL(name, STRIP_THREADS, resident)                                                              \
    (GLOBAL const double2* image, GLOBAL const double2* templ, GLOBAL const double2* roots,                  \
     GLOBAL double2* results, GLOBAL double* tileEnergies, Strips s) {                                       \
        SHARED double2 cells[STRIP_LENGTH * STRIP_LINES];                                                    \
        correlateColumns(image, templ, roots, results, tileEnergies, s, channels, cells);                    \
    }

COLUMNS_KERNEL(correlateGrayColumns, 3, 1)
COLUMNS_KERNEL(correlateColorColumns, 2, s.channels)

END_SHARED_TYPES
