#pragma once

// What fitting a pose by correlation and by edges have in common.
//
// A change of pose has four parts, all in pixels of the image's level: x, y, and how far the turn and the
// change of scale move the template's farthest point.

#include "ops/template_search/kernels/template_search.h"
#include "primitives/image/kernels/source_samples.cl"
#include "primitives/pyramid/kernels/float_planes.cl"

/// The sums over a template's points. J is a point's change with the pose, T the template and I the image.
enum {
    OF_JJ = 0,
    OF_TJ = 10, // for edges, of J times the distance to the image's edge
    OF_TI = 14, // for edges, of the cosines
    OF_OUTSIDE,
    OF_J,
    OF_IJ = OF_J + 4,
    OF_I = OF_IJ + 4,
    OF_II,
    FIT_SUMS
};

enum { TRACK_DROPPED, TRACK_KEPT, BY_TEMPLATE_SLOPES, BY_IMAGE_SLOPES, SCORING_COLOUR, BY_EDGES };

/// One pose on its way to the top of its peak.
typedef struct {
    int state;
    int steps;
    float scaleOfSeed; // which chooses the image's level
    Pose trial;
    ScoredPose best;
    ScoredPose unbiased; // the result of BY_TEMPLATE_SLOPES
    int isUnbiasedInside;
    int isBestInside;
    int isConfined;  // to the image, after the top of its peak has turned out to lie outside
    int held;        // a bit for x and one for y, if the image's edge has pushed them back
    float change[4]; // from the best pose to the trial
    float stride;    // how many times the planned change that is
    float promised;  // the gain that was expected of it
    float reference; // near the window's mean, so that sums of squares lose no digits
} Track;

/// One of the threads that share a pose's points.
typedef struct {
    int index;
    int count;
} Lane;

/// Takes the template's points to a level of the image.
typedef struct {
    Plane plane;
    float x;
    float y;
    float cosine; // both times `zoom`
    float sine;
    float zoom;
    float perReach;
    float pixel; // the side of the level's pixels in the image
} View;

DEVICE View viewOf(Pose pose, float scaleOfSeed, RefineParams p) {
    const int level = p.isFinal ? 0 : clamp(p.level + roundedLog2(scaleOfSeed), 0, p.image.topLevel);
    const float shrink = powerOfTwo(-level);
    const float zoom = pose.scale * shrink;
    const View view = {planeOf(p.image, level), pose.x * shrink,        pose.y * shrink,
                       cos(pose.angle) * zoom,  sin(pose.angle) * zoom, zoom,
                       1.0f / (p.reach * zoom), 1.0f / shrink};
    return view;
}

DEVICE bool isOutside(Plane plane, float x, float y) {
    return fmin(x, y) < 0.0f || x > plane.width || y > plane.height;
}

/// @param dx,dy From the pose's centre to the point.
DEVICE void slopesOf(float across, float down, float dx, float dy, View view, float* slopes) {
    slopes[0] = across;
    slopes[1] = down;
    slopes[2] = fma(dx, down, -dy * across) * view.perReach;
    slopes[3] = fma(dx, across, dy * down) * view.perReach;
}

DEVICE int pairIndex(int i, int j) { return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

DEVICE void addProducts(const float* slopes, float weight, float* sums) {
    UNROLL
    for (int i = 0; i < 4; ++i) {
        UNROLL
        for (int j = 0; j <= i; ++j)
            sums[OF_JJ + pairIndex(i, j)] = fma(weight * slopes[i], slopes[j], sums[OF_JJ + pairIndex(i, j)]);
    }
}

/// Solves the normal equations, for a change of at most `longest` in each part. `pull` becomes that change.
DEVICE void solveForChange(const float* products, float* pull, RefineParams p, int held, float longest) {
    // Damping keeps a seed in its place along what a coarse level cannot tell, such as a gear's angle.
    const float damping =
        (p.isFinal ? 3e-4f : 0.01f) * (products[pairIndex(0, 0)] + products[pairIndex(1, 1)]);
    const bool isFree[4] = {!(held & 1), !(held & 2), p.range.minAngle < p.range.maxAngle,
                            p.range.minScale < p.range.maxScale};
    float matrix[4][4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        UNROLL
        for (int j = 0; j < 4; ++j)
            matrix[i][j] =
                (isFree[i] && isFree[j] ? products[pairIndex(i, j)] : 0.0f) + (i == j ? damping : 0.0f);
        pull[i] = isFree[i] ? pull[i] : 0.0f;
    }
    UNROLL
    for (int pivot = 0; pivot < 4; ++pivot) {
        const float inverse = 1.0f / matrix[pivot][pivot];
        pull[pivot] *= inverse;
        UNROLL
        for (int j = pivot + 1; j < 4; ++j)
            matrix[pivot][j] *= inverse;
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const float factor = i == pivot ? 0.0f : matrix[i][pivot];
            pull[i] = fma(-factor, pull[pivot], pull[i]);
            UNROLL
            for (int j = pivot + 1; j < 4; ++j)
                matrix[i][j] = fma(-factor, matrix[pivot][j], matrix[i][j]);
        }
    }
    const float size = fabs(pull[0]) + fabs(pull[1]) + fabs(pull[2]) + fabs(pull[3]);
    const float largest = fmax(fmax(fabs(pull[0]), fabs(pull[1])), fmax(fabs(pull[2]), fabs(pull[3])));
    UNROLL
    for (int i = 0; i < 4; ++i)
        pull[i] = isfinite(size) ? pull[i] / fmax(largest / longest, 1.0f) : 0.0f;
}

DEVICE float lengthOfChange(const float* change) {
    return fmax(fmax(fabs(change[0]), fabs(change[1])), fmax(fabs(change[2]), fabs(change[3])));
}

DEVICE Pose withinRange(Pose pose, PoseRange range) {
    pose.angle = fmin(fmax(pose.angle, range.minAngle), range.maxAngle);
    pose.scale = fmin(fmax(pose.scale, range.minScale), range.maxScale);
    return pose;
}

DEVICE Pose changed(Pose from, const float* change, View view, PoseRange range) {
    const Pose to = {fma(change[0], view.pixel, from.x), fma(change[1], view.pixel, from.y),
                     fma(change[2], view.perReach, from.angle),
                     from.scale * fma(change[3], view.perReach, 1.0f)};
    return withinRange(to, range);
}

/// Shifts a pose into the image.
DEVICE Pose confined(Pose pose, RefineParams p) {
    const Plane plane = planeOf(p.image, 0);
    const float cosine = cos(pose.angle) * pose.scale;
    const float sine = sin(pose.angle) * pose.scale;
    UNROLL
    for (int i = 0; i < HULL_POINTS; ++i) {
        const float dx = cosine * p.hull[i][0] - sine * p.hull[i][1];
        const float dy = sine * p.hull[i][0] + cosine * p.hull[i][1];
        pose.x = fmin(fmax(pose.x, 0.5f - dx), plane.width - 0.5f - dx);
        pose.y = fmin(fmax(pose.y, 0.5f - dy), plane.height - 0.5f - dy);
    }
    return pose;
}

DEVICE void sampleColour(GLOBAL const uchar* pixels, SourceImage source, View view, float4 point,
                         float* colour) {
    const float column = fmin(fmax(view.x + fma(view.cosine, point.x, -view.sine * point.y) - 0.5f, 0.0f),
                              source.width - 1.0f);
    const float row = fmin(fmax(view.y + fma(view.sine, point.x, view.cosine * point.y) - 0.5f, 0.0f),
                           source.height - 1.0f);
    const int left = (int)column;
    const int top = (int)row;
    const int right = min(left + 1, source.width - 1);
    UNROLL
    for (int channel = 0; channel < 3; ++channel) {
        float rows[2];
        UNROLL
        for (int k = 0; k < 2; ++k) {
            GLOBAL const uchar* line = pixels + source.offset + min(top + k, source.height - 1) * source.step;
            const float first = floatSample(line, source.sampleType, left * source.channels + channel);
            rows[k] =
                fma(column - left,
                    floatSample(line, source.sampleType, right * source.channels + channel) - first, first);
        }
        colour[channel] = fma(row - top, rows[1] - rows[0], rows[0]);
    }
}
