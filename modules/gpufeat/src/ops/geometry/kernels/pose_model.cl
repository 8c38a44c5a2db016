#pragma once

// A camera's pose from points in space. A correspondence's `a` is the point and then its x on the ideal image
// plane. `b` is its y, and then the triangular matrix that takes an error there to one in the distorted
// image.

#include "ops/geometry/kernels/correspondences.cl"
#include "ops/geometry/kernels/normal_equations.cl"
#include "primitives/numbers/kernels/polynomials.cl"

enum { POINT_QUADS = 2, LARGEST_SAMPLE = 3, RESIDUALS = 2, PARAMETERS = 6, QUARTIC_CELLS = 32 };

DEVICE int sampleSizeOf(int kind) { return LARGEST_SAMPLE; }

DEVICE Vector placeOf(Correspondence c) { return vectorOf(c.a.x, c.a.y, c.a.z); }
DEVICE Vector bearingOf(Correspondence c) { return unit(vectorOf(c.a.w, c.b.x, 1.0f)); }

DEVICE float squaredDistance(Vector a, Vector b) { return inner(plus(a, -1.0f, b), plus(a, -1.0f, b)); }

/// Grunert's P3P, with the depths s, s (1 + u) and s (1 + v). It uses the chords between the bearings instead
/// of their cosines, so that a small, distant object loses no digits.
typedef struct {
    float chords[3]; // squared: between points 0 and 1, 0 and 2, and 1 and 2
    float sides[3];  // the same in space
    Roots roots;     // v over the second chord
} Solver;

DEVICE void solve(const Correspondence* sample, int kind, Problem problem, Solver* solver) {
    UNROLL
    for (int i = 0; i < 3; ++i) {
        solver->chords[i] = squaredDistance(bearingOf(sample[i / 2]), bearingOf(sample[i > 0 ? 2 : 1]));
        solver->sides[i] = squaredDistance(placeOf(sample[i / 2]), placeOf(sample[i > 0 ? 2 : 1]));
    }
    const float chord = sqrt(solver->chords[1]);
    const float first = solver->chords[0] / solver->chords[1];
    const float third = solver->chords[2] / solver->chords[1];
    const float ofFirst = solver->sides[0] / solver->sides[1];
    const float excess = ofFirst - solver->sides[2] / solver->sides[1];
    // The first side gives u u + first chord u + rest = 0, and with the third, u = upper / lower.
    const float rest[3] = {first - ofFirst, -ofFirst * chord, -ofFirst};
    const float upper[3] = {third - first + excess, (third + excess) * chord, 1.0f + excess};
    const float lower[2] = {(first - third) * chord, 2.0f - solver->chords[2]};
    float factor[4] = {first * chord * upper[0], first * chord * upper[1], first * chord * upper[2], 0.0f};
    addProductOf(rest, 2, lower, 1, 1.0f, factor);
    UNROLL
    for (int power = 0; power <= 4; ++power)
        solver->roots.terms[power] = 0.0f;
    addProductOf(upper, 2, upper, 2, 1.0f, solver->roots.terms);
    addProductOf(factor, 3, lower, 1, 1.0f, solver->roots.terms);
    bracketRoots(&solver->roots, 4, QUARTIC_CELLS);

    const Vector normal = crossed(plus(placeOf(sample[1]), -1.0f, placeOf(sample[0])),
                                  plus(placeOf(sample[2]), -1.0f, placeOf(sample[0])));
    if (!(inner(normal, normal) > 1e-8f * solver->sides[0] * solver->sides[1]))
        solver->roots.small = solver->roots.large = 0;
}

DEVICE bool hasModel(const Solver* solver) { return hasRoot(&solver->roots); }

DEVICE bool takeModel(Solver* solver, const Correspondence* sample, int kind, Problem problem, Model* model) {
    const Fraction root = takeRoot(&solver->roots, 4, QUARTIC_CELLS);
    const float v = sqrt(solver->chords[1]) * root.z / root.w;
    const float perSide = fma(v, v, (1.0f + v) * solver->chords[1]) / solver->sides[1];
    // upper / lower can be 0 / 0, so u is the root for the first side that suits the third better.
    const float middle = -0.5f * solver->chords[0];
    const float apart = sqrt(fmax(middle * middle - solver->chords[0] + solver->sides[0] * perSide, 0.0f));
    float misses[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const float tried = middle + (i ? apart : -apart);
        misses[i] = fabs((tried - v) * (tried - v) + (1.0f + tried) * (1.0f + v) * solver->chords[2] -
                         solver->sides[2] * perSide);
    }
    const float u = middle + (misses[1] < misses[0] ? apart : -apart);
    const Vector origin = bearingOf(sample[0]);
    const Matrix seen =
        frameOf(plus(origin, -1.0f - v, bearingOf(sample[2])), plus(origin, -1.0f - u, bearingOf(sample[1])));
    const Matrix known = frameOf(plus(placeOf(sample[0]), -1.0f, placeOf(sample[2])),
                                 plus(placeOf(sample[0]), -1.0f, placeOf(sample[1])));
    model->rotation = model->matrix = product(seen, transposed(known));
    model->translation =
        plus(scaled(origin, rsqrt(perSide)), -1.0f, times(model->rotation, placeOf(sample[0])));
    return u > -1.0f && v > -1.0f && isfinite(inner(model->translation, model->translation));
}

/// From an error on the ideal image plane to the one that is measured.
DEVICE Vector measured(Correspondence c, float dx, float dy) {
    return vectorOf(fma(c.b.y, dx, c.b.z * dy), c.b.w * dy, 0.0f);
}

DEVICE float errorOf(Model model, Correspondence c, Problem problem) {
    const Vector seen = plus(times(model.rotation, placeOf(c)), 1.0f, model.translation);
    const float shrink = native_recip(seen.z);
    const Vector error = measured(c, fma(seen.x, shrink, -c.a.w), fma(seen.y, shrink, -c.b.x));
    return seen.z > 0.0f ? fma(error.x, error.x, error.y * error.y) : INFINITY;
}

DEVICE bool isImplausible(Model model, Correspondence c, float squaredSlack) { return false; }

DEVICE float precisionOf(Model model, Correspondence c, Problem problem) { return 1.0f; }

DEVICE void addResidual(Model model, Correspondence c, Problem problem, float weight, float* sums) {
    const Vector turned = times(model.rotation, placeOf(c));
    const Vector seen = plus(turned, 1.0f, model.translation);
    const float shrink = 1.0f / seen.z;
    const Vector error = measured(c, fma(seen.x, shrink, -c.a.w), fma(seen.y, shrink, -c.b.x));
    const Matrix ofShift = ofColumns(measured(c, shrink, 0.0f), measured(c, 0.0f, shrink),
                                     measured(c, -seen.x * shrink * shrink, -seen.y * shrink * shrink));
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const Matrix slopes =
            ofRows(crossed(turned, rowOf(ofShift, i)), rowOf(ofShift, i), rowOf(ofShift, i));
        addRow(slopes.at, 0x3F, i ? error.y : error.x, weight, sums);
    }
}

DEVICE void constrain(Model model, int kind, float* sums) {}

DEVICE Model moved(Model model, int kind, Matrix step) {
    model.rotation = turnedBy(model.rotation, rowOf(step, 0));
    model.translation = plus(model.translation, 1.0f, rowOf(step, 1));
    return model;
}

DEVICE Model inPixels(Model model, Problem problem) {
    const Vector centre = vectorOf(problem.centres[0][0], problem.centres[0][1], problem.centres[0][2]);
    model.translation =
        plus(scaled(model.translation, problem.scales[0]), -1.0f, times(model.rotation, centre));
    return model;
}
