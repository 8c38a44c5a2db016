#pragma once

#include "kernels/convolution.h"
#include "kernels/source_samples.cl"

BEGIN_SHARED_TYPES

/// 0 outside the image.
DEVICE float paddedSample(GLOBAL const uchar* pixels, SourceImage image, int x, int y, int channel) {
    if ((uint)x >= (uint)image.width || (uint)y >= (uint)image.height)
        return 0.0f;
    return floatSample(pixels + image.offset + y * image.step, image.sampleType,
                       x * image.channels + channel);
}

DEVICE float appliedWeight(GLOBAL const uchar* weights, Correlation c, int i, int j, int channel) {
    return paddedSample(weights, c.weights, c.isTurned ? c.weights.width - 1 - i : i,
                        c.isTurned ? c.weights.height - 1 - j : j, min(channel, c.weights.channels - 1));
}

DEVICE GLOBAL float* resultAt(GLOBAL uchar* result, Correlation c, int x, int y, int channel) {
    return (GLOBAL float*)(result + c.result.offset + y * c.result.step) + (x * c.image.channels + channel);
}

END_SHARED_TYPES
