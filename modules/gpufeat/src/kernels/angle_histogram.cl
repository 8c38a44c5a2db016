#pragma once

// SIFT's histogram of gradient directions around a point, by one team, and its peaks.

#include "kernels/gradient.cl"
#include "kernels/rounding.cl"
#include "kernels/sift_access.cl"

BEGIN_SHARED_TYPES

enum { ANGLE_BINS = 36 };

/// Each lane sums into a column of its own, in a fixed order, so the result is repeatable.
typedef struct {
    float byLane[ANGLE_BINS + 1][32]; // the last bin is the first again
    float raw[ANGLE_BINS];
    float smooth[ANGLE_BINS];
} AngleHistogram;

/// A team asks for the pixels within `radius` of (x, y) at once, so that a loop over them waits for memory
/// only once.
DEVICE void prefetchWindow(GLOBAL const float* level, LevelPoint point, int x, int y, int radius) {
    enum { LINE = 32, LONGEST = 64 };
    const int reach = min(radius + 1, (int)LONGEST);
    const int right = min(x + reach, point.width - 1);
    UNROLL_BY(1)
    for (int row = max(y - reach, 0) + threadIndex() % 32; row <= min(y + reach, point.height - 1);
         row += 32) {
        UNROLL_BY(1)
        for (int column = max(x - reach, 0) & -LINE; column <= right; column += LINE)
            prefetchLine(level + (row * point.pitch + column));
    }
}

DEVICE void gatherAngles(GLOBAL const float* level, LevelPoint point, int x, int y,
                         LOCAL AngleHistogram* histogram) {
    enum { BATCH = 4 };
    const int lane = threadIndex() % 32;
    UNROLL
    for (int bin = 0; bin <= ANGLE_BINS; ++bin)
        histogram->byLane[bin][lane] = 0.0f;

    const int radius = convert_int_rte(fmin(4.5f * point.sigma, 1e8f));
    const float spread = 1.5f * point.sigma;
    const float falloff = -1.442695041f / 2 * native_recip(spread * spread);
    const int left = max(x - radius, 1);
    const int width = min(x + radius, point.width - 2) - left + 1;
    const int bottom = min(y + radius, point.height - 2);
    const int top = max(y - radius, 1);
    if (width <= 0 || top > bottom)
        return;
    prefetchWindow(level, point, x, y, radius);
    GLOBAL const float* middle = opaqueGlobal(level);
    GLOBAL const float* above = opaqueGlobal(level - point.pitch);
    GLOBAL const float* below = opaqueGlobal(level + point.pitch);
    // Lanes take the window's pixels in turn, at (u, v) from its centre.
    const float columns = (float)width;
    const float rowStep = floor(32.5f * native_recip(columns));
    const float columnStep = 32.0f - rowStep * columns;
    const int indexStep = (int)rowStep * point.pitch + (int)columnStep;
    const float firstRow = floor(((float)lane + 0.5f) * native_recip(columns));
    const float lastColumn = (float)(left + width - 1 - x);
    const float lastRow = (float)(bottom - y);
    float u = (float)(left - x + lane) - firstRow * columns;
    float v = (float)(top - y) + firstRow;
    int index = (y + (int)v) * point.pitch + x + (int)u;
    const int lastIndex = bottom * point.pitch + left + width - 1;
    while (v <= lastRow) {
        // All of a batch's loads come first, so that they overlap.
        float dx[BATCH];
        float dy[BATCH];
        float weights[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; ++i) {
            const int inside = opaque(min(index, lastIndex));
            dx[i] = (middle + inside)[1] - (middle + inside)[-1];
            dy[i] = above[inside] - below[inside];
            weights[i] = v <= lastRow ? native_exp2(fma(u, u, v * v) * falloff) : 0.0f;
            u += columnStep;
            v += rowStep;
            index += indexStep;
            if (u > lastColumn) {
                u -= columns;
                v += 1.0f;
                index += point.pitch - width;
            }
        }
        UNROLL
        for (int i = 0; i < BATCH; ++i) {
            const Gradient gradient = gradientOf(dx[i], dy[i], 360.0f);
            LOCAL float* sum = &histogram->byLane[roundSmall(gradient.angle * (ANGLE_BINS / 360.0f))][lane];
            *sum = fma(weights[i], gradient.magnitude, *sum);
        }
    }
}

DEVICE int binAfter(int bin, int steps) {
    bin += steps;
    return bin < 0 ? bin + ANGLE_BINS : bin >= ANGLE_BINS ? bin - ANGLE_BINS : bin;
}

/// Fills `smooth`. The whole group calls this together.
DEVICE void buildAngleHistogram(GLOBAL const float* level, LevelPoint point, int x, int y,
                                LOCAL AngleHistogram* histogram) {
    const int lane = threadIndex() % 32;
    syncTeams();
    gatherAngles(level, point, x, y, histogram);
    histogram->byLane[0][lane] += histogram->byLane[ANGLE_BINS][lane];
    syncTeams();
    UNROLL_BY(1)
    for (int bin = lane; bin < ANGLE_BINS; bin += 32) {
        float sum = 0.0f;
        // Bins start at different lanes, to be on different banks.
        UNROLL
        for (int i = 0; i < 8; ++i) {
            const float4 quad = ((LOCAL const float4*)histogram->byLane[bin])[i ^ (bin & 7)];
            sum += (quad.x + quad.y) + (quad.z + quad.w);
        }
        histogram->raw[bin] = sum;
    }
    syncTeams();
    for (int bin = lane; bin < ANGLE_BINS; bin += 32) {
        LOCAL const float* raw = histogram->raw;
        histogram->smooth[bin] =
            fma(raw[binAfter(bin, -2)] + raw[binAfter(bin, 2)], 1.0f / 16,
                fma(raw[binAfter(bin, -1)] + raw[binAfter(bin, 1)], 4.0f / 16, raw[bin] * (6.0f / 16)));
    }
    syncTeams();
}

DEVICE bool isLocalPeak(LOCAL const float* smooth, int bin) {
    return smooth[bin] > smooth[binAfter(bin, -1)] && smooth[bin] > smooth[binAfter(bin, 1)];
}

/// Whether a bin gives a keypoint: a peak within 80% of the highest bin, and one of the `most` highest
/// unless that is 0.
DEVICE bool givesAngle(LOCAL const float* smooth, int bin, int most) {
    if (!isLocalPeak(smooth, bin))
        return false;
    float highest = 0.0f;
    UNROLL
    for (int i = 0; i < ANGLE_BINS; ++i)
        highest = fmax(highest, smooth[i]);
    if (smooth[bin] < 0.8f * highest)
        return false;
    int higherPeaks = 0;
    for (int i = 0; most > 0 && i < ANGLE_BINS; ++i)
        higherPeaks +=
            isLocalPeak(smooth, i) && (smooth[i] > smooth[bin] || (smooth[i] == smooth[bin] && i < bin));
    return most == 0 || higherPeaks < most;
}

/// KeyPoint::angle at the top of the parabola through a peak.
DEVICE float peakAngle(LOCAL const float* smooth, int bin) {
    const float before = smooth[binAfter(bin, -1)];
    const float after = smooth[binAfter(bin, 1)];
    const float position = (float)bin + 0.5f * (before - after) / (before - 2.0f * smooth[bin] + after);
    const float angle = fma(-360.0f / ANGLE_BINS, position < 0.0f ? position + ANGLE_BINS : position, 360.0f);
    return angle == 360.0f ? 0.0f : angle;
}

END_SHARED_TYPES
