#pragma once

// Finding an image's part of the buffers that SIFT's stages share.

#include "ops/sift/kernels/sift.h"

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

DEVICE uint orientedCount(GLOBAL const OrientedTally* list) { return list->largeCount + list->smallCount; }

/// Whether the image has more extrema or keypoints than the lists hold.
DEVICE bool isDense(GLOBAL const SiftTally* tally, int listCapacity) {
    return max(tally->extrema, orientedCount(&tally->oriented)) > (uint)listCapacity;
}

/// For the stages after relistDenseKeypoints.
DEVICE GLOBAL OrientedTally* finalList(GLOBAL SiftTally* tally, int listCapacity) {
    return isDense(tally, listCapacity) ? &tally->relisted : &tally->oriented;
}

/// The list of oriented keypoints is filled from both ends, so that the large ones can be described first.
DEVICE int orientedSlot(GLOBAL const OrientedTally* list, int index, int listCapacity) {
    const int large = list->largeCount;
    return index < large ? index : listCapacity - 1 - (index - large);
}

/// How many keypoints an image's results hold.
DEVICE int storedCount(GLOBAL const uchar* results) { return ((GLOBAL const ListSummary*)results)->count; }

DEVICE bool isMaskedOut(KeypointRow keypoint) { return as_uint(keypoint.response) >> 31; }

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

DEVICE void listKeypoint(KeypointRow keypoint, LevelPoint point, GLOBAL OrientedTally* list,
                         GLOBAL KeypointRow* oriented, const SiftParams* p) {
    const bool isLarge = point.sigma > 1.55f * p->sigma; // about a third are
    const uint earlier = atomic_inc(isLarge ? &list->largeCount : &list->smallCount);
    // With a limit, tallyKeypoints does this once it knows which are kept.
    if (p->limit == 0)
        atomic_inc(&list->byBand[bandOf(keypoint.x, p->bandsPerPixel)]);
    if (earlier < (uint)p->listCapacity)
        oriented[firstListSlot(p) + (isLarge ? earlier : p->listCapacity - 1 - earlier)] = keypoint;
}
