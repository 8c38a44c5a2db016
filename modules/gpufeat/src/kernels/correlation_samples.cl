#pragma once

#include "kernels/convolution.h"
#include "kernels/padded_samples.cl"

BEGIN_SHARED_TYPES

/// Along a row of the weights as they are applied.
DEVICE void loadWeights(float* values, int count, GLOBAL const uchar* weights, Correlation c, int x, int y,
                        int step, int channel) {
    loadSamples(values, count, weights, c.weights, c.isTurned ? c.weights.width - 1 - x : x,
                c.isTurned ? c.weights.height - 1 - y : y, c.isTurned ? -step : step, 0,
                min(channel, c.weights.channels - 1));
}

DEVICE GLOBAL float* resultAt(GLOBAL uchar* result, Correlation c, int x, int y, int channel) {
    return (GLOBAL float*)(result + c.result.offset + y * c.result.step) + (x * c.image.channels + channel);
}

END_SHARED_TYPES
