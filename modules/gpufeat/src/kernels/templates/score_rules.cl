#pragma once

// What every way of scoring a template shares.

#include "kernels/templates/padded_samples.cl"
#include "kernels/templates/score_maps.h"

BEGIN_SHARED_TYPES

/// Along a row, with zeros outside the template. If it has one channel, that serves for all.
DEVICE void loadTemplate(float* samples, int count, GLOBAL const uchar* buffer, SourceTemplate templ, int x,
                         int y, int step, int channel) {
    const SourceImage pixels = templ.pixels;
    loadSamples(samples, count, buffer, pixels, templ.isTurned ? pixels.width - 1 - x : x,
                templ.isTurned ? pixels.height - 1 - y : y, templ.isTurned ? -step : step, 0,
                min(channel, pixels.channels - 1));
}

/// The same for its mask.
DEVICE void loadMasks(float* masks, int count, GLOBAL const uchar* mask, SourceTemplate templ, int x, int y,
                      int step, int channel) {
    if (templ.mask.channels != 0)
        loadSamples(masks, count, mask, templ.mask, x, y, step, 0, min(channel, templ.mask.channels - 1));
    UNROLL
    for (int i = 0; i < count; ++i) {
        if (templ.mask.channels == 0)
            masks[i] = isInside(templ.pixels, x + i * step, y) ? 1.0f : 0.0f;
        else if (templ.mask.sampleType == SAMPLE_8U)
            masks[i] = fmin(masks[i], 1.0f);
    }
}

DEVICE float maskAt(GLOBAL const uchar* mask, SourceTemplate templ, int x, int y, int channel) {
    float value;
    loadMasks(&value, 1, mask, templ, x, y, 0, channel);
    return value;
}

DEVICE GLOBAL float* scoreAt(GLOBAL uchar* scores, ScoreMap map, int x, int y) {
    return (GLOBAL float*)(scores + (map.rows.offset + y * map.rows.step)) + x;
}

DEVICE float noScore(void) { return as_float(0x7FC00000U); }

/// Stock OpenCV's conventions where there is nothing to divide by. `norms` is the window's times the
/// template's. Under a mask, stock gives a flat template NaN, which passes no threshold; nor does 0.
DEVICE float normalisedScore(ScoreMap map, float score, float norms, bool isTemplateFlat) {
    if (!isfinite(score) || !isfinite(norms))
        return noScore();
    if (map.measure == MEASURE_CCOEFF && isTemplateFlat)
        return map.hasMask ? 0.0f : 1.0f;
    if (norms == 0.0f)
        return map.measure == MEASURE_SQDIFF ? 1.0f : 0.0f;
    return copysign(divideRounded(fmin(fabs(score), norms), norms), score);
}

END_SHARED_TYPES
