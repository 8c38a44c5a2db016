// A group for each supplied keypoint gives it its strongest direction. The host has set 0, in case it has
// none.

#include "ops/sift/kernels/angle_histogram.cl"

KERNEL(orientKeypoints, ANGLE_THREADS)(GLOBAL const float* spaces, GLOBAL const Octave* octaves,
                                       GLOBAL uchar* features, SiftParams p) {
    SHARED AngleHistogram histogram;
    GLOBAL uchar* results = resultsOf(features, p.features);
    const int count = storedCount(results);

    for (int index = groupX(); index < count; index += groupsInX()) {
        GLOBAL KeypointRow* stored = keypointsOf(results, p.features) + index;
        const KeypointRow keypoint = {stored->x, stored->y, stored->size, 0.0f, 0.0f, stored->octave};
        const LevelPoint point = levelPointOf(keypoint, octaves, p.firstOctave);
        buildAngleHistogram(levelOf(spaces, point, &p), point, convert_int_rte(point.x),
                            convert_int_rte(point.y), &histogram);
        const float angle = angleOfThread(histogram.smooth, 1);
        if (angle >= 0.0f)
            stored->angle = angle;
    }
}
