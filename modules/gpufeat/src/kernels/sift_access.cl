#pragma once

// Finding an image's part of the buffers that SIFT's stages share.

#include "kernels/sift.h"

BEGIN_SHARED_TYPES

DEVICE GLOBAL SiftTally* tallyOf(GLOBAL uint* counters, int counterStride) {
    return (GLOBAL SiftTally*)(counters + groupY() * counterStride);
}

DEVICE GLOBAL uchar* resultsOf(GLOBAL uchar* features, FeatureLayout layout) {
    return features + layout.firstImage + groupY() * layout.imageStride;
}

/// How many keypoints an image's results hold.
DEVICE int storedCount(GLOBAL const uchar* results, int capacity) {
    const FeatureSummary summary = *(GLOBAL const FeatureSummary*)results;
    return summary.status == STATUS_TOO_DENSE ? 0 : min(summary.count, capacity);
}

/// A keypoint in the pixels of the level that its packed octave names.
typedef struct {
    Offset level;
    int width;
    int height;
    int pitch;
    float x;
    float y;
    float sigma;
} LevelPoint;

DEVICE LevelPoint levelPointOf(KeypointRow keypoint, GLOBAL const Octave* octaves, int firstOctave) {
    const int packed = (int)keypoint.octave;
    const Octave octave = octaves[(packed - firstOctave) & 255];
    const float toLevel = as_float(0x7F000000U - as_uint(octave.scale)); // the reciprocal of a power of 2
    const LevelPoint point = {octave.firstLevel + ((packed >> 8) & 255) * octave.levelStride,
                              octave.width,
                              octave.height,
                              octave.pitch,
                              keypoint.x * toLevel,
                              keypoint.y * toLevel,
                              keypoint.size * toLevel * 0.5f};
    return point;
}

DEVICE int bandOf(float x, float bandsPerPixel) { return min((int)(x * bandsPerPixel), LIST_BANDS - 1); }

END_SHARED_TYPES
