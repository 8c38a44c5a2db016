#pragma once

// Finding an image's part of the buffers that SIFT's stages share.

#include "kernels/sift/sift.h"

BEGIN_SHARED_TYPES

DEVICE GLOBAL SiftTally* tallyOf(GLOBAL uint* counters, int counterStride) {
    return (GLOBAL SiftTally*)(counters + groupY() * counterStride);
}

DEVICE GLOBAL uchar* resultsOf(GLOBAL uchar* features, FeatureLayout layout) {
    return features + layout.firstImage + groupY() * layout.imageStride;
}

DEVICE GLOBAL KeypointRow* keypointsOf(GLOBAL uchar* results, FeatureLayout layout) {
    return (GLOBAL KeypointRow*)(results + layout.keypoints);
}

DEVICE Offset firstListSlot(const SiftParams* p) { return (Offset)groupY() * p->listCapacity; }

DEVICE uint orientedCount(GLOBAL const SiftTally* tally) { return tally->largeCount + tally->smallCount; }

/// The list of oriented keypoints is filled from both ends, so that the large ones can be described first.
DEVICE int orientedSlot(GLOBAL const SiftTally* tally, int index, int listCapacity) {
    const int large = tally->largeCount;
    return index < large ? index : listCapacity - 1 - (index - large);
}

/// How many entries the lists would need to hold everything.
DEVICE int listDemand(GLOBAL const SiftTally* tally) { return max(tally->extrema, orientedCount(tally)); }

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

DEVICE GLOBAL const float* levelOf(GLOBAL const float* spaces, LevelPoint point, const SiftParams* p) {
    return opaqueGlobal(spaces + groupY() * p->spaceStride + point.level);
}

DEVICE int bandOf(float x, float bandsPerPixel) { return min((int)(x * bandsPerPixel), LIST_BANDS - 1); }

END_SHARED_TYPES
