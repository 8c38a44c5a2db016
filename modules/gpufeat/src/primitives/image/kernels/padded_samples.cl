#pragma once

// Samples of any depth, from an image that has zeros around it.

#include "primitives/image/kernels/source_image.h"

DEVICE bool isInside(SourceImage image, int x, int y) {
    return (uint)x < (uint)image.width && (uint)y < (uint)image.height;
}

/// `count` samples that are a step apart, with zeros outside the image. Their loads overlap.
DEVICE void loadSamples(float* samples, int count, GLOBAL const uchar* buffer, SourceImage image, int x,
                        int y, int stepX, int stepY, int channel) {
#define LOAD_SAMPLES(Sample)                                                                                 \
    buffer += image.offset + (Long)y * image.step + (x * image.channels + channel) * (int)sizeof(Sample);    \
    const Long stride = stepY * image.step + stepX * image.channels * (int)sizeof(Sample);                   \
    UNROLL                                                                                                   \
    for (int i = 0; i < count; ++i, buffer = opaqueGlobal(buffer + stride))                                  \
        samples[i] =                                                                                         \
            isInside(image, x + i * stepX, y + i * stepY) ? *(GLOBAL const Sample*)buffer : (Sample)0;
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
