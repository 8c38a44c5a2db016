#pragma once

// Climbs the correlation coefficient by Gauss-Newton steps.
//
// The image's slopes give the score's true direction of ascent, also where background is entering the mask.
// But interpolation lowers the noise between pixels, which draws the top of the score off the true pose. So
// the last level starts with the template's slopes, and keeps their result unless the others clearly gain.
//
// A point is u, v, the template's value with mean 0 and variance 1, and its slope along u. Its details are
// the slope along v, and its three colours.

#include "ops/template_search/kernels/pose_fit.cl"

#define CLEAR_GAIN 0.003f
// Within half a pixel, a gain is mostly that bias or the blur of the part's rim. The promise allows 0.02.
#define CLEAR_GAIN_NEARBY 0.015f

/// @param isInside Whether the point is known to be a pixel or more from the image's edge.
DEVICE void addPoint(GLOBAL const float* image, GLOBAL const float4* points, GLOBAL const float4* details,
                     int index, View view, float reference, bool usesTemplate, bool isInside, float* sums) {
    const float4 point = points[index];
    const float dx = fma(view.cosine, point.x, -view.sine * point.y);
    const float dy = fma(view.sine, point.x, view.cosine * point.y);
    const SlopedSample sample = isInside ? sampleInside(image, view.plane, view.x + dx, view.y + dy)
                                         : sampleWithSlopes(image, view.plane, view.x + dx, view.y + dy);
    const float seen = sample.value - reference;
    float slopes[4];
    if (usesTemplate) {
        const float alongV = details[index].x;
        const float perArea = 1.0f / (view.zoom * view.zoom);
        slopesOf(fma(view.cosine, point.w, -view.sine * alongV) * perArea,
                 fma(view.sine, point.w, view.cosine * alongV) * perArea, dx, dy, view, slopes);
    } else {
        slopesOf(sample.across, sample.down, dx, dy, view, slopes);
    }
    addProducts(slopes, 1.0f, sums);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        sums[OF_J + k] += slopes[k];
        sums[OF_TJ + k] = fma(point.z, slopes[k], sums[OF_TJ + k]);
        sums[OF_IJ + k] = fma(seen, slopes[k], sums[OF_IJ + k]);
    }
    sums[OF_I] += seen;
    sums[OF_II] = fma(seen, seen, sums[OF_II]);
    sums[OF_TI] = fma(seen, point.z, sums[OF_TI]);
    if (!isInside)
        sums[OF_OUTSIDE] += isOutside(view.plane, view.x + dx, view.y + dy) ? 1.0f : 0.0f;
}

DEVICE void sumCorrelation(GLOBAL const float* image, GLOBAL const float4* points,
                           GLOBAL const float4* details, RefineParams p, View view, float reference,
                           bool usesTemplate, Lane lane, float* sums) {
    const float margin = fma(p.radius, view.zoom, 1.0f);
    // With a count of turns, the compiler starts the loads of several together.
    const int turns = (p.points - lane.index + lane.count - 1) / lane.count;
    points += p.firstPoint + lane.index;
    details += usesTemplate ? lane.index : 0;
    if (view.x > margin && view.y > margin && view.x + margin < view.plane.width &&
        view.y + margin < view.plane.height) {
        UNROLL_BY(8)
        for (int turn = 0; turn < turns; ++turn)
            addPoint(image, points, details, turn * lane.count, view, reference, usesTemplate, true, sums);
    } else {
        UNROLL_BY(4)
        for (int turn = 0; turn < turns; ++turn)
            addPoint(image, points, details, turn * lane.count, view, reference, usesTemplate, false, sums);
    }
}

/// Each channel's sum goes to OF_J.
DEVICE void sumColour(GLOBAL const uchar* pixels, SourceImage source, GLOBAL const float4* points,
                      GLOBAL const float4* details, RefineParams p, View view, Lane lane, float* sums) {
    float references[3];
    sampleColour(pixels, source, view, points[p.firstPoint + p.points / 2], references);
    UNROLL_BY(2)
    for (int i = lane.index; i < p.points; i += lane.count) {
        float colour[3];
        sampleColour(pixels, source, view, points[p.firstPoint + i], colour);
        const float4 detail = details[i];
        const float wanted[3] = {detail.y, detail.z, detail.w};
        UNROLL
        for (int channel = 0; channel < 3; ++channel) {
            const float seen = colour[channel] - references[channel];
            sums[OF_J + channel] += seen;
            sums[OF_II] = fma(seen, seen, sums[OF_II]);
            sums[OF_TI] = fma(seen, wanted[channel], sums[OF_TI]);
        }
    }
}

DEVICE Track withColourScore(Track track, const float* sums, RefineParams p) {
    const float means =
        sums[OF_J] * sums[OF_J] + sums[OF_J + 1] * sums[OF_J + 1] + sums[OF_J + 2] * sums[OF_J + 2];
    track.best.score = sums[OF_TI] / sqrt(sums[OF_II] - means / p.points) / sqrt((float)p.points);
    track.state = track.best.score >= p.threshold ? TRACK_KEPT : TRACK_DROPPED;
    return track;
}

/// Sets the track's change from its trial, whose sums these are. It returns the gain that they promise.
DEVICE float planChange(Track* track, const float* sums, float mean, float deviation, float score,
                        RefineParams p) {
    const bool usesTemplate = track->state == BY_TEMPLATE_SLOPES;
    const float perPoint = 1.0f / p.points;
    // All is scaled as if the image had a variance of 1, as the template has.
    const float unit = usesTemplate ? 1.0f : 1.0f / deviation;
    // A poor fit would lengthen the step without bound.
    const float fit = fmax(score, usesTemplate ? 0.7f : 0.5f);
    float means[4];
    float explained[4]; // the part of J that a change of contrast would undo
    float pull[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        means[i] = sums[OF_J + i] * perPoint * unit;
        const float ofTemplate = sums[OF_TJ + i] * perPoint * unit;
        const float ofImage = (sums[OF_IJ + i] * perPoint * unit - mean * means[i]) / deviation;
        explained[i] = usesTemplate ? ofTemplate : ofImage;
        pull[i] = (usesTemplate ? score * ofTemplate - ofImage : ofTemplate - score * ofImage) / fit;
        track->change[i] = pull[i];
    }
    float products[10];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        UNROLL
        for (int j = 0; j <= i; ++j)
            products[pairIndex(i, j)] = sums[OF_JJ + pairIndex(i, j)] * perPoint * unit * unit -
                                        means[i] * means[j] - explained[i] * explained[j];
    }
    solveForChange(products, track->change, p, track->held, 1.0f);
    float gain = 0.0f;
    UNROLL
    for (int i = 0; i < 4; ++i)
        gain = fma(pull[i], track->change[i], gain);
    return 0.5f * fit * gain;
}

DEVICE Track finishedClimbing(Track track, RefineParams p) {
    if (track.state == BY_TEMPLATE_SLOPES) {
        track.trial = track.best.pose;
        track.steps = 0;
        track.state = BY_IMAGE_SLOPES;
        return track;
    }
    if (p.isFinal && !track.isBestInside && !track.isConfined) {
        track.isConfined = true;
        track.trial = confined(track.best.pose, p);
        track.held = (track.trial.x != track.best.pose.x) | (track.trial.y != track.best.pose.y) << 1;
        track.steps = 0;
        track.stride = 1.0f;
        return track;
    }
    const Pose a = track.best.pose;
    const Pose b = track.unbiased.pose;
    const float way[4] = {a.x - b.x, a.y - b.y, (a.angle - b.angle) * p.reach * a.scale,
                          (a.scale - b.scale) * p.reach};
    if (track.isUnbiasedInside &&
        track.best.score <
            track.unbiased.score + (lengthOfChange(way) < 0.5f ? CLEAR_GAIN_NEARBY : CLEAR_GAIN))
        track.best = track.unbiased;
    track.trial = track.best.pose;
    const bool lasts =
        track.isBestInside && track.best.score >= (p.hasColour ? p.leastBeforeColour : p.threshold);
    track.state = !lasts ? TRACK_DROPPED : p.hasColour ? SCORING_COLOUR : TRACK_KEPT;
    return track;
}

DEVICE Track climbed(Track track, const float* sums, View view, RefineParams p) {
    const bool usesTemplate = track.state == BY_TEMPLATE_SLOPES;
    const float mean = sums[OF_I] / p.points;
    const float variance = sums[OF_II] / p.points - mean * mean;
    const float deviation = sqrt(variance);
    const float score = isFlat(track.reference + mean, variance) ? 0.0f : sums[OF_TI] / p.points / deviation;
    const bool isInside = sums[OF_OUTSIDE] <= p.mostOutside * p.points;
    if (track.steps == 0 && !(score > 0.0f)) {
        track.state = TRACK_DROPPED;
        return track;
    }
    // The template's slopes may lead a little downhill from where the coarser level stopped.
    if (usesTemplate && track.steps == 0)
        track.unbiased.score = score;
    const float least = usesTemplate ? track.unbiased.score - 0.7f * CLEAR_GAIN_NEARBY : track.best.score;
    const bool isBetter = track.steps == 0 || (score > least && (isInside || !track.isBestInside));
    bool isDone = ++track.steps > (p.isFinal && !usesTemplate ? 14 : 4);
    if (isBetter) {
        const float rise = score - track.best.score;
        track.best.pose = track.trial;
        track.best.score = score;
        track.isBestInside = isInside;
        const float gain = planChange(&track, sums, mean, deviation, score, p);
        track.reference += mean;
        // Far from its top, a peak has more to give than one step shows.
        const bool isHopeless =
            score + 4.0f * gain + 0.03f < (p.hasColour ? p.leastBeforeColour : p.threshold);
        if (usesTemplate) {
            isDone |= isHopeless;
        } else {
            if (p.isFinal && track.steps == 1) {
                track.unbiased = track.best;
                track.isUnbiasedInside = isInside;
                isDone = p.hasSharpPeak && !track.isConfined && 4.0f * gain < CLEAR_GAIN_NEARBY &&
                         lengthOfChange(track.change) < 0.25f;
            }
            // The slopes of noise shorten the steps along a ridge. While a step gains more than it promised,
            // the next one is longer.
            const bool followsRidge = p.isFinal && !p.hasSharpPeak;
            if (followsRidge && track.steps > 1 && rise > 1.2f * track.promised)
                track.stride = fmin(2.0f * track.stride, 1.5f / fmax(lengthOfChange(track.change), 0.1f));
            track.promised = gain * track.stride;
            UNROLL
            for (int i = 0; i < 4; ++i)
                track.change[i] *= track.stride;
            isDone |= isHopeless || track.promised < (followsRidge ? 1e-4f : p.isFinal ? 6e-4f : 2e-3f);
        }
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i)
            track.change[i] *= 0.4f;
        track.stride = 1.0f;
        isDone |= usesTemplate;
    }
    const float length = lengthOfChange(track.change);
    track.trial = changed(track.best.pose, track.change, view, p.range);
    if (track.isConfined)
        track.trial = confined(track.trial, p);
    if (!isDone && length >= (usesTemplate ? 0.06f : p.isFinal ? 0.015f : 0.15f))
        return track;
    // What follows scores the last small step: the next level, or the image's slopes.
    if (isBetter && length < (usesTemplate ? 0.06f : p.isFinal ? 0.0f : 0.5f))
        track.best.pose = track.trial;
    return finishedClimbing(track, p);
}
