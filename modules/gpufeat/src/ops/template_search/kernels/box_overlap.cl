#pragma once

#include "ops/template_search/kernels/template_search.h"

DEVICE float within(float value, float limit) { return fmin(fmax(value, -limit), limit); }

/// The integral of x dy along an edge whose points are first moved into the upright box with those half
/// sides. Around a polygon it adds up to the area that the two share.
DEVICE float edgeIntegral(float fromX, float fromY, float toX, float toY, float halfWidth, float halfHeight) {
    const float y0 = within(fromY, halfHeight);
    const float y1 = within(toY, halfHeight);
    if (y0 == y1)
        return 0.0f;
    const float x0 = fromX + (toX - fromX) * ((y0 - fromY) / (toY - fromY));
    const float x1 = fromX + (toX - fromX) * ((y1 - fromY) / (toY - fromY));
    const float in0 = within(x0, halfWidth);
    const float in1 = within(x1, halfWidth);
    const float meanX =
        in0 == in1 ? in0
                   : (0.5f * (in1 - in0) * (in0 + in1) + (x1 - in1) * in1 - (x0 - in0) * in0) / (x1 - x0);
    return meanX * (y1 - y0);
}

DEVICE float reachOf(Placed match) {
    return 0.5f * match.pose.scale *
           sqrt((float)match.templ.width * match.templ.width +
                (float)match.templ.height * match.templ.height);
}

DEVICE float areaOf(Placed match) {
    return match.pose.scale * match.pose.scale * match.templ.width * match.templ.height;
}

/// Whether two matches' outlines share more than `most` of the smaller one's area.
DEVICE bool overlapsTooMuch(Placed first, Placed second, float most) {
    const Pose a = first.pose;
    const Pose b = second.pose;
    const float halfWidth = 0.5f * second.templ.width;
    const float halfHeight = 0.5f * second.templ.height;
    const float dx = b.x - a.x;
    const float dy = b.y - a.y;
    const float reaches = reachOf(first) + reachOf(second);
    if (dx * dx + dy * dy >= reaches * reaches)
        return false;
    // The second outline, as the first one sees it.
    const float centreX = cos(a.angle) * dx + sin(a.angle) * dy;
    const float centreY = cos(a.angle) * dy - sin(a.angle) * dx;
    const float cosine = cos(b.angle - a.angle) * b.scale;
    const float sine = sin(b.angle - a.angle) * b.scale;
    float xs[4];
    float ys[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const float u = i == 0 || i == 3 ? -halfWidth : halfWidth;
        const float v = i < 2 ? -halfHeight : halfHeight;
        xs[i] = centreX + cosine * u - sine * v;
        ys[i] = centreY + sine * u + cosine * v;
    }
    float area = 0.0f;
    UNROLL
    for (int i = 0; i < 4; ++i)
        area += edgeIntegral(xs[i], ys[i], xs[(i + 1) % 4], ys[(i + 1) % 4],
                             0.5f * first.templ.width * a.scale, 0.5f * first.templ.height * a.scale);
    const float rounding = 1e-6f;
    return area > (most + rounding) * fmin(areaOf(first), areaOf(second));
}
