#pragma once

#include "primitives/correlation/kernels/windows.h"
#include "primitives/image/kernels/padded_samples.cl"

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

DEVICE GLOBAL float* resultAt(GLOBAL uchar* results, FloatMap map, int x, int y) {
    return (GLOBAL float*)(results + (map.rows.offset + y * map.rows.step)) + x;
}
