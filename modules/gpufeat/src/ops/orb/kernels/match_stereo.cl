// The stages of stereo matching around the search for the nearest descriptors.

#include "ops/orb/kernels/stereo.h"
#include "primitives/group/kernels/selection.cl"

DEVICE KeypointRow keypointAt(GLOBAL const uchar* features, FeatureLayout layout, int row) {
    return ((GLOBAL const KeypointRow*)(features + layout.firstImage + layout.keypoints))[row];
}

/// -1 for a row that is unused, or whose octave names no level.
DEVICE int levelOfLeftRow(GLOBAL const uchar* left, StereoParams p, int row) {
    if (row >= ((GLOBAL const ListSummary*)(left + p.left.firstImage))->count)
        return -1;
    const float octave = keypointAt(left, p.left, row).octave;
    return octave >= 0.0f && octave < (float)p.levelCount ? (int)octave : -1;
}

/// Writes where each left keypoint's partner may be; see RowPlace of matching.
KERNEL(writeStereoWindows, STEREO_THREADS)(GLOBAL const uchar* left, GLOBAL const StereoLevel* levels,
                                           GLOBAL float* windows, StereoParams p) {
    const int row = groupX() * STEREO_THREADS + threadIndex();
    if (row >= p.left.capacity)
        return;
    const int level = levelOfLeftRow(left, p, row);
    const KeypointRow keypoint = keypointAt(left, p.left, row);
    windows += (Offset)row * STEREO_WINDOW_COLUMNS;
    windows[0] = level < 0 ? NAN : keypoint.x - 0.5f * (p.minDisparity + p.maxDisparity);
    windows[1] = keypoint.y;
    windows[2] = 0.5f * (p.maxDisparity - p.minDisparity);
    windows[3] = p.rowTolerance * levels[max(level, 0)].scale;
    windows[4] = (float)(level - p.octaveTolerance);
    windows[5] = (float)(level + p.octaveTolerance);
}

/// Whether the pixels up to `reach` either side of a coordinate exist. False for NaN.
DEVICE bool hasRoom(float coordinate, int reach, int length) {
    return coordinate >= (float)reach && coordinate < (float)(length - reach);
}

/// A group slides one keypoint's patch. A thread takes one row of it at one shift. The cost is the sum of
/// absolute differences once each patch's mean is taken off, since two cameras seldom agree on brightness.
KERNEL(slideStereoPatches, STEREO_THREADS)(GLOBAL const uchar* left, GLOBAL const uchar* right,
                                           GLOBAL const uchar* neighbours, GLOBAL const uchar* pyramids,
                                           GLOBAL const StereoLevel* levels, GLOBAL StereoMatch* matches,
                                           StereoParams p) {
    SHARED int rowSums[STEREO_THREADS];
    SHARED uint costs[STEREO_SIDE];
    const int row = groupX();
    const int octave = levelOfLeftRow(left, p, row);
    const int partner = octave < 0 ? -1 : ((GLOBAL const int*)neighbours)[row];
    const StereoLevel own = levels[max(octave, 0)];
    const KeypointRow keypoint = keypointAt(left, p.left, row);
    const float x = rint(keypoint.x / own.scale);
    const float y = rint(keypoint.y / own.scale);
    const float rightX = partner < 0 ? NAN : rint(keypointAt(right, p.right, partner).x / own.scale);
    const bool slides = hasRoom(rightX, 2 * STEREO_REACH, own.level.width) &&
                        hasRoom(x, STEREO_REACH, own.level.width) &&
                        hasRoom(y, STEREO_REACH, own.level.height) &&
                        ((GLOBAL const float*)(neighbours + p.firstDistance))[row] <= p.maxDistance;
    const int shift = threadIndex() / STEREO_SIDE;
    const bool works = slides && shift < STEREO_SIDE;
    int differences[STEREO_SIDE];
    int sum = 0;
    if (works) {
        const int start = own.level.origin +
                          ((int)y - STEREO_REACH + threadIndex() % STEREO_SIDE) * own.level.pitch -
                          STEREO_REACH;
        UNROLL
        for (int i = 0; i < STEREO_SIDE; ++i)
            sum += differences[i] =
                pyramids[start + (int)x + i] -
                pyramids[p.rightPyramid + (start + (int)rightX + shift - STEREO_REACH + i)];
    }
    rowSums[threadIndex()] = sum;
    if (threadIndex() < STEREO_SIDE)
        costs[threadIndex()] = 0;
    syncGroup();
    if (works) {
        int total = 0;
        UNROLL
        for (int i = 0; i < STEREO_SIDE; ++i)
            total += rowSums[shift * STEREO_SIDE + i];
        uint cost = 0;
        UNROLL
        for (int i = 0; i < STEREO_SIDE; ++i)
            cost += abs(STEREO_SIDE * STEREO_SIDE * differences[i] - total);
        atomic_add(&costs[shift], cost);
    }
    syncGroup();
    if (threadIndex() > 0)
        return;
    int best = 0;
    for (int i = 1; i < STEREO_SIDE; ++i)
        best = costs[i] < costs[best] ? i : best;
    StereoMatch match = {NAN, -1, costs[best]};
    if (slides && best > 0 && best < STEREO_SIDE - 1) {
        // Absolute differences rise in a V around their lowest point, not in a parabola.
        const float past = ((float)costs[best - 1] - (float)costs[best + 1]) /
                           (float)(2 * (max(costs[best - 1], costs[best + 1]) - costs[best]));
        const float disparity =
            (x - rightX - (float)(best - STEREO_REACH) - past) * (float)p.imageWidth / (float)own.level.width;
        if (disparity >= p.minDisparity && disparity <= p.maxDisparity) {
            match.disparity = disparity;
            match.partner = partner;
        }
    }
    matches[row] = match;
}

/// One group finds the median cost, and writes the results.
KERNEL(dropStereoOutliers, SELECTION_THREADS)(GLOBAL const StereoMatch* matches, GLOBAL uchar* disparities,
                                              GLOBAL uchar* partners, StereoParams p) {
    SHARED SelectionMemory memory;
    int count = 0;
    for (int i = threadIndex(); i < p.left.capacity; i += SELECTION_THREADS)
        count += matches[i].partner >= 0;
    count = groupSum(count, SELECTION_THREADS, memory.scratch);
    // Costs have 24 bits. All three rounds run, so that the bound is the median itself.
    Selection median = startSelection((count + 1) / 2, 24, true, &memory);
    for (int round = 0; round < (count > 0 ? 3 : 0); ++round) {
        for (int i = threadIndex(); i < p.left.capacity; i += SELECTION_THREADS)
            if (matches[i].partner >= 0)
                countKey(median, matches[i].cost, memory.bins);
        median = finishRound(median, &memory);
    }
    for (int i = threadIndex(); i < p.left.capacity; i += SELECTION_THREADS) {
        const StereoMatch match = matches[i];
        const bool isKept =
            p.outlierFactor == 0.0f || (float)match.cost <= p.outlierFactor * (float)(uint)median.bound;
        *(GLOBAL float*)(disparities + p.disparities.offset + i * p.disparities.step) =
            isKept ? match.disparity : NAN;
        if (p.partners.step > 0)
            *(GLOBAL int*)(partners + p.partners.offset + i * p.partners.step) = isKept ? match.partner : -1;
    }
}
