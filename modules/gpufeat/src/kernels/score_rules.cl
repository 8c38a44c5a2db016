#pragma once

// What every way of scoring a template shares.

#include "kernels/score_maps.h"

BEGIN_SHARED_TYPES

DEVICE bool isInside(SourceImage image, int x, int y) {
    return (uint)x < (uint)image.width && (uint)y < (uint)image.height;
}

/// `count` samples that are a step apart, with zeros outside the image. Their loads overlap.
DEVICE void loadSamples(float* samples, int count, GLOBAL const uchar* buffer, SourceImage image, int x,
                        int y, int stepX, int stepY, int channel) {
#define LOAD_SAMPLES(Sample)                                                                                 \
    const Offset first =                                                                                     \
        image.offset + (Long)y * image.step + (x * image.channels + channel) * (int)sizeof(Sample);          \
    const Offset stride = stepY * image.step + stepX * image.channels * sizeof(Sample);                      \
    UNROLL                                                                                                   \
    for (int i = 0; i < count; ++i)                                                                          \
        samples[i] = isInside(image, x + i * stepX, y + i * stepY)                                           \
                         ? *(GLOBAL const Sample*)(buffer + (first + i * stride))                            \
                         : (Sample)0;
    if (image.sampleType == SAMPLE_32F) {
        LOAD_SAMPLES(float)
    } else if (image.sampleType == SAMPLE_8U) {
        LOAD_SAMPLES(uchar)
    } else if (image.sampleType == SAMPLE_16U) {
        LOAD_SAMPLES(ushort)
    } else {
        LOAD_SAMPLES(short)
    }
#undef LOAD_SAMPLES
}

DEVICE float sampleAt(GLOBAL const uchar* buffer, SourceImage image, int x, int y, int channel) {
    float sample;
    loadSamples(&sample, 1, buffer, image, x, y, 0, 0, channel);
    return sample;
}

/// Zero outside the template.
DEVICE float maskAt(GLOBAL const uchar* mask, SourceTemplate templ, int x, int y, int channel) {
    if (templ.mask.channels == 0)
        return isInside(templ.pixels, x, y) ? 1.0f : 0.0f;
    const float value = sampleAt(mask, templ.mask, x, y, min(channel, templ.mask.channels - 1));
    return templ.mask.sampleType == SAMPLE_8U ? fmin(value, 1.0f) : value;
}

DEVICE GLOBAL float* scoreAt(GLOBAL uchar* scores, ScoreMap map, int x, int y) {
    return (GLOBAL float*)(scores + (map.rows.offset + y * map.rows.step)) + x;
}

DEVICE float noScore(void) { return as_float(0x7FC00000U); }

/// Stock OpenCV's conventions where there is nothing to divide by. `norms` is the window's times the
/// template's.
DEVICE float normalisedScore(int measure, float score, float norms, bool isTemplateFlat) {
    if (!isfinite(score) || !isfinite(norms))
        return noScore();
    if (measure == MEASURE_CCOEFF && isTemplateFlat)
        return 1.0f;
    if (norms == 0.0f)
        return measure == MEASURE_SQDIFF ? 1.0f : 0.0f;
    return copysign(divideRounded(fmin(fabs(score), norms), norms), score);
}

END_SHARED_TYPES
