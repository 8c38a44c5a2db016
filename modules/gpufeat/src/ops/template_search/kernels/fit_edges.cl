#pragma once

// Scores a pose by the directions of the image's gradients, and moves it so that the template's edge points
// lie on the image's edges. A point is u, v, and its unit normal.

#include "ops/template_search/kernels/pose_fit.cl"

/// How far along the normal the nearest edge of that sign is, from 7 samples around the point.
DEVICE float distanceToEdge(const float* profile, float sign) {
    float rises[5];
    UNROLL
    for (int k = 0; k < 5; ++k)
        rises[k] = sign * (profile[k + 2] - profile[k]);
    const float side = rises[2] >= fmax(rises[1], rises[3]) ? 0.0f : rises[3] > rises[1] ? 1.0f : -1.0f;
    const float before = side == 0.0f ? rises[1] : side > 0.0f ? rises[2] : rises[0];
    const float peak = side == 0.0f ? rises[2] : side > 0.0f ? rises[3] : rises[1];
    const float after = side == 0.0f ? rises[3] : side > 0.0f ? rises[4] : rises[2];
    const float bend = 2.0f * peak - before - after;
    return side + (peak > fmax(before, after) ? 0.5f * (after - before) / bend
                   : after > before           ? 0.5f
                                              : -0.5f);
}

DEVICE void sumEdges(GLOBAL const float* image, GLOBAL const float4* points, RefineParams p, View view,
                     float spread, Lane lane, float* sums) {
    const float perZoom = 1.0f / view.zoom;
    for (int i = lane.index; i < p.points; i += lane.count) {
        const float4 point = points[p.firstPoint + i];
        const float dx = fma(view.cosine, point.x, -view.sine * point.y);
        const float dy = fma(view.sine, point.x, view.cosine * point.y);
        const float normalX = fma(view.cosine, point.z, -view.sine * point.w) * perZoom;
        const float normalY = fma(view.sine, point.z, view.cosine * point.w) * perZoom;
        const float x = view.x + dx;
        const float y = view.y + dy;
        float profile[7];
        UNROLL
        for (int k = 0; k < 7; ++k)
            profile[k] = samplePlane(image, view.plane, fma(k - 3.0f, normalX, x), fma(k - 3.0f, normalY, y));
        const float across = profile[4] - profile[2];
        const float along = samplePlane(image, view.plane, x - normalY, y + normalX) -
                            samplePlane(image, view.plane, x + normalY, y - normalX);
        const float contrast = sqrt(fma(across, across, along * along));
        const bool isCut = isOutside(view.plane, x, y);
        const float cosine =
            !isCut && contrast > p.minContrast && isfinite(contrast) ? across / contrast : 0.0f;
        sums[OF_TI] += p.signs == SIGNS_IGNORED_LOCALLY ? fabs(cosine) : cosine;
        sums[OF_OUTSIDE] += isCut ? 1.0f : 0.0f;

        // A hidden point sees another edge or none. It is left out by its direction, or by its distance.
        const float sign = p.signs == SIGNS_KEPT || cosine > 0.0f ? 1.0f : -1.0f;
        const float found = distanceToEdge(profile, sign);
        const bool counts = sign * cosine > 0.8f && isfinite(found);
        const float distance = counts ? found : 0.0f;
        const float weight = counts ? 1.0f / fma(distance / spread, distance / spread, 1.0f) : 0.0f;
        float slopes[4];
        slopesOf(normalX, normalY, dx, dy, view, slopes);
        addProducts(slopes, weight * weight, sums);
        UNROLL
        for (int k = 0; k < 4; ++k)
            sums[OF_TJ + k] = fma(weight * weight * distance, slopes[k], sums[OF_TJ + k]);
    }
}

/// The distance, in the level's pixels, beyond which an edge is taken for another one.
DEVICE float spreadFor(int steps, RefineParams p) { return p.isFinal && steps > 0 ? 0.7f : 2.5f; }

DEVICE Track fittedToEdges(Track track, const float* sums, View view, RefineParams p) {
    const float mean = sums[OF_TI] / p.points;
    const float score = p.signs == SIGNS_KEPT ? mean : fabs(mean);
    const bool isInside = sums[OF_OUTSIDE] <= p.mostOutside * p.points;
    // The score is flat on top, so the fit decides there.
    const bool hasStrayed = track.steps > 0 && score < track.best.score - 0.03f;
    if (!hasStrayed) {
        track.best.pose = track.trial;
        track.best.score = score;
        track.isBestInside = isInside;
    }
    UNROLL
    for (int i = 0; i < 4; ++i)
        track.change[i] = sums[OF_TJ + i];
    solveForChange(sums + OF_JJ, track.change, p, 0, 1.5f);
    const float length = lengthOfChange(track.change);
    track.trial = changed(track.best.pose, track.change, view, p.range);
    ++track.steps;
    const bool hasSettled =
        p.isFinal ? track.steps > 8 || (track.steps > 1 && length < 0.01f) : track.steps > 3 || length < 0.2f;
    if (!hasStrayed && !hasSettled && score + 0.05f + 0.25f * length >= p.threshold)
        return track;
    if (!hasStrayed && !p.isFinal)
        track.best.pose = track.trial;
    track.trial = track.best.pose;
    track.state = track.isBestInside && track.best.score > 0.0f && track.best.score >= p.threshold
                      ? (p.hasColour ? SCORING_COLOUR : TRACK_KEPT)
                      : TRACK_DROPPED;
    return track;
}

/// Of the colours just inside an icon's outline. They go to OF_JJ.
DEVICE void sumInnerColours(GLOBAL const uchar* pixels, SourceImage source, GLOBAL const float4* points,
                            RefineParams p, View view, Lane lane, float* sums) {
    for (int i = lane.index; i < p.points; i += lane.count) {
        float4 point = points[p.firstPoint + i];
        point.x = fma(0.75f, point.z, point.x);
        point.y = fma(0.75f, point.w, point.y);
        float colour[3];
        sampleColour(pixels, source, view, point, colour);
        UNROLL
        for (int channel = 0; channel < 3; ++channel)
            sums[OF_JJ + channel] += colour[channel] - (colour[0] + colour[1] + colour[2]) / 3.0f;
    }
}

/// The score stays as it is within 25 degrees of the icon's hue, and falls to 0 at 60.
DEVICE Track withHueChecked(Track track, const float* sums, RefineParams p) {
    const float* seen = sums + OF_JJ;
    const float cosine = (seen[0] * p.hue[0] + seen[1] * p.hue[1] + seen[2] * p.hue[2]) *
                         rsqrt(seen[0] * seen[0] + seen[1] * seen[1] + seen[2] * seen[2]);
    track.best.score *= fmin(fmax((cosine - 0.5f) / 0.4f, 0.0f), 1.0f);
    track.state = track.best.score > 0.0f && track.best.score >= p.threshold ? TRACK_KEPT : TRACK_DROPPED;
    return track;
}
