#pragma once

// What the models share. A model's file defines these, and the engine in estimator.cl does the rest:
//
//   POINT_QUADS, LARGEST_SAMPLE, sampleSizeOf()   the size of a correspondence, and of a minimal sample
//   Solver, solve(), hasModel(), takeModel()      the models through one sample
//   RESIDUALS, errorOf()                          a correspondence's residuals, and their sum of squares
//   isImplausible()                               whether it is wrong although it fits
//   precisionOf()                                 how little noise it has, where the others have about 1
//   PARAMETERS, addResidual(), constrain(), moved()   a step of Levenberg-Marquardt
//   inPixels()                                    the model for the caller's coordinates

#include "ops/geometry/kernels/geometry.h"
#include "primitives/numbers/kernels/matrices.cl"

/// Between two images, `a` is x and y in the first and then in the second. pose_model.cl has the other form.
typedef struct {
    float4 a;
    float4 b;
} Correspondence;

typedef struct {
    Matrix matrix;
    Matrix rotation;
    Vector translation;
} Model;

DEVICE Vector firstOf(Correspondence c) { return vectorOf(c.a.x, c.a.y, 1.0f); }
DEVICE Vector secondOf(Correspondence c) { return vectorOf(c.a.z, c.a.w, 1.0f); }

DEVICE Model modelOfMatrix(Matrix matrix) {
    const Model model = {matrix, {{0.0f}}, {0.0f, 0.0f, 0.0f}};
    return model;
}

DEVICE Matrix matrixAt(GLOBAL const float* numbers) {
    Matrix m;
    UNROLL
    for (int i = 0; i < 9; ++i)
        m.at[i] = numbers[i];
    return m;
}

DEVICE Model modelOf(GLOBAL const Estimate* estimate) { return *(GLOBAL const Model*)&estimate->model; }

DEVICE void storeEstimate(GLOBAL Estimate* to, Model model, float cost, int inliers) {
    *(GLOBAL Model*)&to->model = model;
    to->cost = cost;
    to->inliers = inliers;
}

/// The first of those with the lowest cost.
DEVICE GLOBAL const Estimate* bestOf(GLOBAL const Estimate* estimates, int count) {
    int best = 0;
    float least = INFINITY;
    UNROLL_BY(8)
    for (int i = 0; i < count; ++i) {
        const float cost = estimates[i].cost;
        best = cost < least ? i : best;
        least = fmin(cost, least);
    }
    return estimates + best;
}

/// From the caller's coordinates of that side to the normalised ones.
DEVICE Matrix normalising(Problem problem, int side) {
    const float shrink = 1.0f / problem.scales[side];
    const Matrix m = {{shrink, 0.0f, -shrink * problem.centres[side][0], 0.0f, shrink,
                       -shrink * problem.centres[side][1], 0.0f, 0.0f, 1.0f}};
    return m;
}

/// The squared distance from where a homography takes the first point to the second.
DEVICE float transferError(Matrix homography, Correspondence c) {
    const Vector to = times(homography, firstOf(c));
    const float dx = fma(-c.a.z, to.z, to.x);
    const float dy = fma(-c.a.w, to.z, to.y);
    return fma(dx, dx, dy * dy) * native_recip(to.z * to.z);
}

/// Twice the triangle's area, with its sign. It is 0 if the corners nearly lie on a line.
DEVICE float areaOf(Vector a, Vector b, Vector c) {
    const Vector first = plus(b, -1.0f, a);
    const Vector second = plus(c, -1.0f, a);
    const float area = crossed(first, second).z;
    return fabs(area) > 1e-4f * (inner(first, first) + inner(second, second)) + 1e-9f ? area : 0.0f;
}

/// A number from 0 to below `count`, which depends on nothing but the key.
DEVICE int drawnIndex(uint key, int count) {
    key = (key + 0x9E3779B9U) * 0x85EBCA6BU;
    key = (key ^ key >> 15) * 0xC2B2AE35U;
    key = (key ^ key >> 13) * 0x27D4EB2FU;
    return (int)((Offset)(key ^ key >> 16) * (uint)count >> 32);
}
