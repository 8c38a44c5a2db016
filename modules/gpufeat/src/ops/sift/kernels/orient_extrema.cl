// Turns extrema into keypoints: one for each of their directions, or one upright.

#include "ops/sift/kernels/angle_histogram.cl"

/// A group for each extremum.
TUNED_KERNEL(orientExtrema, ANGLE_THREADS, 32)(GLOBAL const float* spaces, GLOBAL const Octave* octaves,
                                               GLOBAL uint* counters, GLOBAL const Extremum* extrema,
                                               GLOBAL KeypointRow* oriented, SiftParams p) {
    SHARED AngleHistogram histogram;
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    const int count = min(tally->extrema, (uint)p.listCapacity);
    // The last ones' pixels are the likeliest to be in the cache.
    for (int index = count - 1 - groupX(); index >= 0; index -= groupsInX()) {
        Extremum extremum = extrema[firstListSlot(&p) + index];
        const LevelPoint point = levelPointOf(extremum.keypoint, octaves, p.firstOctave);
        buildAngleHistogram(levelOf(spaces, point, &p), point, extremum.column, extremum.row, &histogram);
        extremum.keypoint.angle = angleOfThread(histogram.smooth, p.maxOrientations);
        if (extremum.keypoint.angle >= 0.0f)
            listKeypoint(extremum.keypoint, point, &tally->oriented, oriented, &p);
    }
}

KERNEL(listUprightExtrema, LIST_THREADS)(GLOBAL const Octave* octaves, GLOBAL uint* counters,
                                         GLOBAL const Extremum* extrema, GLOBAL KeypointRow* oriented,
                                         SiftParams p) {
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    const int count = min(tally->extrema, (uint)p.listCapacity);
    for (int i = groupX() * LIST_THREADS + threadIndex(); i < count; i += groupsInX() * LIST_THREADS) {
        const KeypointRow keypoint = extrema[firstListSlot(&p) + i].keypoint;
        listKeypoint(keypoint, levelPointOf(keypoint, octaves, p.firstOctave), &tally->oriented, oriented,
                     &p);
    }
}
