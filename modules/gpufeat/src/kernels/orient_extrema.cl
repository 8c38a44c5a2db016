// A team for each extremum lists a keypoint for each of its directions.

#include "kernels/angle_histogram.cl"

BEGIN_SHARED_TYPES

KERNEL(orientExtrema, ANGLE_THREADS)(GLOBAL const float* spaces, GLOBAL const Octave* octaves,
                                     GLOBAL uint* counters, GLOBAL const Extremum* extrema,
                                     GLOBAL KeypointRow* oriented, SiftParams p) {
    SHARED AngleHistogram histograms[ANGLE_TEAMS];
    LOCAL AngleHistogram* histogram = &histograms[threadIndex() / 32];
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    const Offset firstSlot = (Offset)groupY() * p.listCapacity;
    const int count = min(tally->extrema, (uint)p.listCapacity);

    for (int first = groupX() * ANGLE_TEAMS; first < count; first += groupsInX() * ANGLE_TEAMS) {
        // Spare teams repeat the last entry, because every thread takes part in the barriers.
        const int index = first + threadIndex() / 32;
        const Extremum extremum = extrema[firstSlot + min(index, count - 1)];
        KeypointRow keypoint = extremum.keypoint;
        if (!p.upright) {
            const LevelPoint point = levelPointOf(keypoint, octaves, p.firstOctave);
            buildAngleHistogram(spaces + groupY() * p.spaceStride + point.level, point, extremum.column,
                                extremum.row, histogram);
        }
        for (int bin = threadIndex() % 32; index < count && bin < ANGLE_BINS; bin += 32) {
            if (p.upright ? bin > 0 : !givesAngle(histogram->smooth, bin, p.maxOrientations))
                continue;
            const uint slot = atomic_inc(&tally->oriented);
            keypoint.angle = p.upright ? 0.0f : peakAngle(histogram->smooth, bin);
            if (slot < (uint)p.listCapacity)
                oriented[firstSlot + slot] = keypoint;
            // With a limit, tallyKeypoints does this once it knows which are kept.
            if (p.limit == 0)
                atomic_inc(&tally->byBand[bandOf(keypoint.x, p.bandsPerPixel)]);
        }
    }
}

END_SHARED_TYPES
