#pragma once

// SIFT's histogram of gradient directions around a point, by a group of one subgroup, and its peaks.

#include "ops/sift/kernels/gradient.cl"
#include "ops/sift/kernels/sift_access.cl"
#include "primitives/numbers/kernels/rounding.cl"

enum {
    ANGLE_BINS = 36,
    WRAPPED_BIN = ANGLE_BINS, // the first again
    BIN_PAIRS = ANGLE_BINS / 2,
};

/// Each lane sums into a column of its own, in a fixed order, so the result is repeatable.
typedef struct {
    float byLane[WRAPPED_BIN + 1][ANGLE_THREADS];
    float raw[2 + ANGLE_BINS + 2]; // with two bins from the other end on each side
    float smooth[ANGLE_BINS];
} AngleHistogram;

typedef struct {
    int left;
    int right;
    int top;
    int bottom;
} AngleWindow;

DEVICE QuadPixels loadWindowQuad(GLOBAL const float* level, LevelPoint point, bool isClear, int x, int y) {
    return isClear ? loadQuadPixels(level, point.pitch, y * point.pitch + x)
                   : loadQuadPixelsInRow(level, point.pitch, point.width, x, y);
}

/// Lanes take the window's aligned quads of pixels in turn. `isClear` says that none is at the end of a row.
DEVICE void sumQuads(GLOBAL const float* level, LevelPoint point, int x, int y, AngleWindow window,
                     bool isClear, LOCAL float* laneSums) {
    const float fade = GAUSSIAN_FADE / 1.5f * native_recip(point.sigma);
    const int firstColumn = window.left & -4;
    const int quadsAcross = (window.right - firstColumn) / 4 + 1;
    const float rowsPerQuad = native_recip((float)quadsAcross);
    const int rowStep = (int)((ANGLE_THREADS + 0.5f) * rowsPerQuad);
    const int columnStep = 4 * (ANGLE_THREADS - rowStep * quadsAcross);
    int row = (int)(((float)threadIndex() + 0.5f) * rowsPerQuad);
    int column = firstColumn + 4 * (threadIndex() - row * quadsAcross);
    row += window.top;

    QuadPixels pixels = loadWindowQuad(level, point, isClear, column, min(row, window.bottom));
    while (row <= window.bottom) {
        const QuadGradients gradients = gradientsOfQuad(pixels);
        const int fromLeft = column - window.left;
        const float u = (float)(column - x) * fade;
        const float v = (float)(row - y) * fade;
        column += columnStep;
        row += rowStep;
        if (column > window.right) {
            column -= 4 * quadsAcross;
            ++row;
        }
        // The next quad travels while this one is summed.
        pixels = loadWindowQuad(level, point, isClear, column, min(row, window.bottom));
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const Gradient gradient = gradientOf(gradients.dx[i], gradients.dy[i], 360.0f);
            const int bin = roundSmall(gradient.angle * (ANGLE_BINS / 360.0f));
            const bool isInside = (uint)(fromLeft + i) <= (uint)(window.right - window.left);
            const float across = i ? fma((float)i, fade, u) : u;
            const float weight = native_exp2(fma(-across, across, isInside ? -v * v : -INFINITY));
            LOCAL float* sum = laneSums + bin * ANGLE_THREADS;
            *sum = fma(weight, gradient.magnitude, *sum);
        }
    }
}

DEVICE void gatherAngles(GLOBAL const float* level, LevelPoint point, int x, int y, LOCAL float* laneSums) {
    const int radius = convert_int_rte(fmin(4.5f * point.sigma, 1e8f));
    const AngleWindow window = {max(x - radius, 1), min(x + radius, point.width - 2), max(y - radius, 1),
                                min(y + radius, point.height - 2)};
    if (window.left > window.right || window.top > window.bottom)
        return;
    // Two calls, so that each loop is compiled for its case.
    if (window.left >= 4 && window.right + 4 < point.width)
        sumQuads(level, point, x, y, window, true, laneSums);
    else
        sumQuads(level, point, x, y, window, false, laneSums);
}

DEVICE float sumOverLanes(LOCAL const float* lanes) {
    float sum = 0.0f;
    UNROLL
    for (int i = 0; i < 8; ++i) {
        // Neighbouring threads start at different lanes, to be on different banks.
        const float4 quad = ((LOCAL const float4*)lanes)[i ^ (threadIndex() & 7)];
        sum += (quad.x + quad.y) + (quad.z + quad.w);
    }
    return sum;
}

/// Fills `smooth`.
DEVICE void buildAngleHistogram(GLOBAL const float* level, LevelPoint point, int x, int y,
                                LOCAL AngleHistogram* histogram) {
    const int lane = threadIndex();
    const float4 zeros = {0.0f, 0.0f, 0.0f, 0.0f};
    UNROLL
    for (int bin = 0; bin < ANGLE_BINS; bin += 4)
        ((LOCAL float4*)histogram->byLane[bin])[lane] = zeros;
    histogram->byLane[WRAPPED_BIN][lane] = 0.0f;
    syncSubgroups();
    gatherAngles(level, point, x, y, histogram->byLane[0] + lane);
    histogram->byLane[0][lane] += histogram->byLane[WRAPPED_BIN][lane];
    syncSubgroups();
    LOCAL float* raw = histogram->raw + 2;
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const int bin = lane + i * ANGLE_THREADS;
        if (bin < ANGLE_BINS) {
            const float sum = sumOverLanes(histogram->byLane[bin]);
            raw[bin] = sum;
            if (i ? bin >= ANGLE_BINS - 2 : bin < 2)
                raw[i ? bin - ANGLE_BINS : bin + ANGLE_BINS] = sum;
        }
    }
    syncSubgroups();
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const int bin = 2 * lane + i;
        if (lane < BIN_PAIRS)
            histogram->smooth[bin] = fma(raw[bin - 2] + raw[bin + 2], 1.0f / 16,
                                         fma(raw[bin - 1] + raw[bin + 1], 4.0f / 16, raw[bin] * (6.0f / 16)));
    }
    syncSubgroups();
}

DEVICE int previousBin(int bin) { return bin > 0 ? bin - 1 : ANGLE_BINS - 1; }
DEVICE int nextBin(int bin) { return bin < ANGLE_BINS - 1 ? bin + 1 : 0; }

DEVICE bool isLocalPeak(LOCAL const float* smooth, int bin) {
    return smooth[bin] > smooth[previousBin(bin)] && smooth[bin] > smooth[nextBin(bin)];
}

/// Whether a bin gives a keypoint: a peak within 80% of the highest bin, and one of the `most` highest
/// unless that is 0.
DEVICE bool givesAngle(LOCAL const float* smooth, int bin, int most) {
    float highest = 0.0f;
    UNROLL
    for (int i = 0; i < ANGLE_BINS; ++i)
        highest = fmax(highest, smooth[i]);
    if (smooth[bin] < 0.8f * highest || !isLocalPeak(smooth, bin))
        return false;
    int higherPeaks = 0;
    UNROLL_BY(1)
    for (int i = 0; most > 0 && i < ANGLE_BINS; ++i)
        higherPeaks +=
            isLocalPeak(smooth, i) && (smooth[i] > smooth[bin] || (smooth[i] == smooth[bin] && i < bin));
    return most == 0 || higherPeaks < most;
}

/// KeyPoint::angle at the top of the parabola through a peak.
DEVICE float peakAngle(LOCAL const float* smooth, int bin) {
    const float before = smooth[previousBin(bin)];
    const float after = smooth[nextBin(bin)];
    const float position = (float)bin + 0.5f * (before - after) / (before - 2.0f * smooth[bin] + after);
    const float angle = fma(-360.0f / ANGLE_BINS, position < 0.0f ? position + ANGLE_BINS : position, 360.0f);
    return angle == 360.0f ? 0.0f : angle;
}

/// A thread has a pair of bins, of which only the higher can be a peak. Returns its angle, or -1.
DEVICE float angleOfThread(LOCAL const float* smooth, int most) {
    if (threadIndex() >= BIN_PAIRS)
        return -1.0f;
    const int first = 2 * threadIndex();
    const int bin = first + (smooth[first + 1] > smooth[first]);
    return givesAngle(smooth, bin, most) ? peakAngle(smooth, bin) : -1.0f;
}
