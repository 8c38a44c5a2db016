#pragma once

// Stretches a group's values over the range of a byte, which leaves a normalised score as it is.

#include "primitives/image/kernels/source_samples.cl"

typedef struct {
    float low;
    float gain;
} ByteMap;

DEVICE Extremes withValue(Extremes seen, float value) {
    if (isfinite(value)) {
        seen.lowest = min(seen.lowest, orderedKey(value));
        seen.highest = max(seen.highest, orderedKey(value));
    }
    return seen;
}

DEVICE ByteMap byteMapFor(Extremes seen) {
    const float low = valueOfKey(seen.lowest);
    const ByteMap map = {low, seen.lowest < seen.highest ? 255.0f / (valueOfKey(seen.highest) - low) : 0.0f};
    return map;
}

DEVICE uint byteOf(float value, ByteMap map) {
    return convert_int_rte(fmin(fmax((value - map.low) * map.gain, 0.0f), 255.0f));
}
