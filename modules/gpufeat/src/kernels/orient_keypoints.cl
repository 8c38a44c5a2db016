// A team for each supplied keypoint gives it its strongest direction, or 0 if it has none.

#include "kernels/angle_histogram.cl"

BEGIN_SHARED_TYPES

KERNEL(orientKeypoints, ANGLE_THREADS)(GLOBAL const float* spaces, GLOBAL const Octave* octaves,
                                       GLOBAL uchar* features, SiftParams p) {
    SHARED AngleHistogram histograms[ANGLE_TEAMS];
    LOCAL AngleHistogram* histogram = &histograms[threadIndex() / 32];
    GLOBAL uchar* results = resultsOf(features, p.features);
    GLOBAL KeypointRow* keypoints = (GLOBAL KeypointRow*)(results + p.features.keypoints);
    const int count = storedCount(results, p.features.capacity);

    for (int first = groupX() * ANGLE_TEAMS; first < count; first += groupsInX() * ANGLE_TEAMS) {
        const int index = first + threadIndex() / 32;
        GLOBAL KeypointRow* stored = keypoints + min(index, count - 1);
        const KeypointRow keypoint = {stored->x, stored->y, stored->size, 0.0f, 0.0f, stored->octave};
        const LevelPoint point = levelPointOf(keypoint, octaves, p.firstOctave);
        buildAngleHistogram(spaces + groupY() * p.spaceStride + point.level, point, convert_int_rte(point.x),
                            convert_int_rte(point.y), histogram);
        // The host has set the angle to 0.
        for (int bin = threadIndex() % 32; index < count && bin < ANGLE_BINS; bin += 32)
            if (givesAngle(histogram->smooth, bin, 1))
                stored->angle = peakAngle(histogram->smooth, bin);
    }
}

END_SHARED_TYPES
