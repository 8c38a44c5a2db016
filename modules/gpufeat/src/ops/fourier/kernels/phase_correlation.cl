#pragma once

// The steps of cv::phaseCorrelate around its transforms. Places in the correlation are "centred" when they
// count as OpenCV's do, with the shift of 0 in the middle.

#include "ops/fourier/kernels/phase_correlation.h"
#include "primitives/fourier/kernels/complex.cl"
#include "primitives/numbers/kernels/doubles.cl"

/// p |p| / (|p|^2 + epsilon) for p = a conj(b), without the squares that would overflow.
DEVICE Complex crossPower(Complex a, Complex b) {
    const Complex product = complexProduct(a, conjugate(b));
    const Real largest = fmax(fabs(product.x), fabs(product.y));
    const Real inverse = largest > REAL_EPSILON * REAL_EPSILON ? 1 / largest : 0;
    const Complex unit = complexOf(product.x * inverse, product.y * inverse);
    const Real squared = unit.x * unit.x + unit.y * unit.y;
    const Real factor = inverse > 0 ? sqrt(squared) / (squared + REAL_EPSILON * inverse * inverse) : 0;
    return complexOf(unit.x * factor, unit.y * factor);
}

DEVICE void whiten(GLOBAL Complex* first, GLOBAL const Complex* second, int count) {
    const int start = groupX() * PHASE_THREADS * PHASE_TURNS + threadIndex();
    Complex a[PHASE_TURNS];
    Complex b[PHASE_TURNS];
    UNROLL
    for (int turn = 0; turn < PHASE_TURNS; ++turn) {
        const int index = start + turn * PHASE_THREADS;
        a[turn] = index < count ? first[index] : complexOf(0, 0);
        b[turn] = index < count ? second[index] : complexOf(0, 0);
    }
    UNROLL
    for (int turn = 0; turn < PHASE_TURNS; ++turn)
        if (start + turn * PHASE_THREADS < count)
            first[start + turn * PHASE_THREADS] = crossPower(a[turn], b[turn]);
}

DEVICE int uncentred(int place, int length) { return place + (place < length / 2 ? length : 0) - length / 2; }

DEVICE Real centredValue(GLOBAL const Real* values, PhaseSurface c, int x, int y) {
    return values[uncentred(y, c.height) * c.width + uncentred(x, c.width)];
}

/// Of equal values the first wins, as in cv::minMaxLoc.
DEVICE bool isHigher(Real value, int place, Real other, int otherPlace) {
    return value > other || (value == other && place < otherPlace);
}

/// Leaves the group's highest value and its place in the first elements.
DEVICE void shareHighest(Real value, int place, LOCAL Real* values, LOCAL int* places) {
    const int own = threadIndex();
    values[own] = value;
    places[own] = place;
    syncGroup();
    for (int distance = PHASE_THREADS / 2; distance > 0; distance /= 2) {
        if (own < distance &&
            isHigher(values[own + distance], places[own + distance], values[own], places[own])) {
            values[own] = values[own + distance];
            places[own] = places[own + distance];
        }
        syncGroup();
    }
}

/// A group takes every so many rows, or parts of rows.
DEVICE void findPeaks(GLOBAL const Real* correlation, PhaseSurface c, GLOBAL Real* peaks,
                      GLOBAL int* peakPlaces, LOCAL Real* values, LOCAL int* places) {
    const int partsInRow = (c.width - 1) / (PHASE_THREADS * PHASE_TURNS) + 1;
    Real highest = -INFINITY;
    int place = 0;
    for (int part = groupX(); part < partsInRow * c.height; part += c.groups) {
        const int y = part / partsInRow;
        UNROLL
        for (int turn = 0; turn < PHASE_TURNS; ++turn) {
            const int x = min(((part - y * partsInRow) * PHASE_TURNS + turn) * PHASE_THREADS + threadIndex(),
                              c.width - 1);
            const Real value = centredValue(correlation, c, x, y);
            place = value > highest ? y * c.width + x : place;
            highest = value > highest ? value : highest;
        }
    }
    shareHighest(highest, place, values, places);
    if (threadIndex() == 0) {
        peaks[groupX()] = values[0];
        peakPlaces[groupX()] = places[0];
    }
}

/// The centroid is taken from the peak, so that floats are enough for it.
DEVICE Double shiftOf(int length, int peak, Real moment, Real sum) {
    // No shift peaks at length / 2, rounded down. OpenCV does not round, and is half a pixel off at odd
    // lengths.
    return doubleDifference(doubleOfLong(length / 2 - peak), doubleOfReal(moment / (sum + 0x1p-52f)));
}

/// Writes the shift to the centroid of the 5x5 values around the highest peak, and the response.
DEVICE void weighPeak(GLOBAL const Real* correlation, PhaseSurface c, GLOBAL const Real* peaks,
                      GLOBAL const int* peakPlaces, GLOBAL Double* result, LOCAL Real* values,
                      LOCAL int* places) {
    Real highest = -INFINITY;
    int place = 0;
    for (int i = threadIndex(); i < c.groups; i += PHASE_THREADS) {
        if (isHigher(peaks[i], peakPlaces[i], highest, place)) {
            highest = peaks[i];
            place = peakPlaces[i];
        }
    }
    shareHighest(highest, place, values, places);
    const int peakX = places[0] % c.width;
    const int peakY = places[0] / c.width;
    const int x = peakX + threadIndex() % 5 - 2;
    const int y = peakY + threadIndex() / 5 - 2;
    const bool counts = threadIndex() < 25 && x >= 0 && x < c.width && y >= 0 && y < c.height;
    values[threadIndex()] = counts ? centredValue(correlation, c, x, y) : 0;
    syncGroup();
    if (threadIndex() > 0)
        return;
    Real sum = 0;
    Real momentX = 0;
    Real momentY = 0;
    for (int i = 0; i < 25; ++i) {
        sum += values[i];
        momentX += values[i] * (i % 5 - 2);
        momentY += values[i] * (i / 5 - 2);
    }
    result[0] = shiftOf(c.width, peakX, momentX, sum);
    result[1] = shiftOf(c.height, peakY, momentY, sum);
    result[2] = doubleOfReal(sum / (c.width * c.height));
}

#define PHASE_KERNELS(Numbers)                                                                               \
    KERNEL(whitenProductOf##Numbers, PHASE_THREADS)(GLOBAL uchar * first, GLOBAL const uchar* second,        \
                                                    int count) {                                             \
        whiten((GLOBAL Complex*)first, (GLOBAL const Complex*)second, count);                                \
    }                                                                                                        \
    KERNEL(findPhasePeaksIn##Numbers, PHASE_THREADS)(GLOBAL const uchar* correlation, PhaseSurface c,        \
                                                     GLOBAL uchar* peaks, GLOBAL int* peakPlaces) {          \
        SHARED Real values[PHASE_THREADS];                                                                   \
        SHARED int places[PHASE_THREADS];                                                                    \
        findPeaks((GLOBAL const Real*)correlation, c, (GLOBAL Real*)peaks, peakPlaces, values, places);      \
    }                                                                                                        \
    KERNEL(weighPhasePeakIn##Numbers,                                                                        \
           PHASE_THREADS)(GLOBAL const uchar* correlation, PhaseSurface c, GLOBAL const uchar* peaks,        \
                          GLOBAL const int* peakPlaces, GLOBAL uchar* result, Rows rows) {                   \
        SHARED Real values[PHASE_THREADS];                                                                   \
        SHARED int places[PHASE_THREADS];                                                                    \
        weighPeak((GLOBAL const Real*)correlation, c, (GLOBAL const Real*)peaks, peakPlaces,                 \
                  (GLOBAL Double*)(result + rows.offset), values, places);                                   \
    }
