#pragma once

// Relative poses of calibrated cameras. The translation is a unit vector, and the matrix is the essential
// one.

#include "ops/geometry/kernels/five_point.cl"

enum { POINT_QUADS = 1, LARGEST_SAMPLE = 5, RESIDUALS = 1, PARAMETERS = 6 };

DEVICE int sampleSizeOf(int kind) { return LARGEST_SAMPLE; }

DEVICE Model ofPose(Matrix rotation, Vector translation) {
    const Model model = {crossedColumns(translation, rotation), rotation, translation};
    return model;
}

/// It is positive if a point lies on the half of its epipolar line that real points can reach.
DEVICE float sideOf(Vector turned, Vector seen, Vector translation) {
    return inner(turned, seen) - inner(translation, turned) * inner(translation, seen);
}

/// How far a point lies from the image of infinity towards the epipole, times about their distance.
DEVICE float parallaxOf(Vector turned, Vector seen, Vector translation) {
    return inner(crossed(turned, seen), crossed(turned, translation));
}

/// Noise can put a distant point just beyond infinity, and that does not count.
DEVICE bool isBehind(Model model, Correspondence c, float squaredSlack) {
    const Vector turned = times(model.rotation, firstOf(c));
    const Vector line = times(model.matrix, firstOf(c));
    const float wrongWay = fmin(parallaxOf(turned, secondOf(c), model.translation),
                                sideOf(turned, secondOf(c), model.translation));
    return wrongWay < 0.0f &&
           wrongWay * wrongWay > 4.0f * squaredSlack * inner(line, line) * inner(turned, turned);
}

typedef struct {
    FivePoints points;
    bool hasRotation;
} Solver;

DEVICE void solve(const Correspondence* sample, int kind, Problem problem, Solver* solver) {
    solveFivePoints(sample, &solver->points);
    solver->hasRotation = isSpreadOut(sample, LARGEST_SAMPLE);
    if (!solver->hasRotation)
        solver->points.roots.small = solver->points.roots.large = 0;
}

DEVICE bool hasModel(const Solver* solver) { return solver->hasRotation || hasRoot(&solver->points.roots); }

/// Without parallax the five-point method is singular. This takes two points to be at infinity instead.
DEVICE Model byRotation(const Correspondence* sample) {
    const Matrix rotation = product(frameOf(secondOf(sample[0]), secondOf(sample[1])),
                                    transposed(frameOf(firstOf(sample[0]), firstOf(sample[1]))));
    const Vector translation = crossed(crossed(times(rotation, firstOf(sample[2])), secondOf(sample[2])),
                                       crossed(times(rotation, firstOf(sample[3])), secondOf(sample[3])));
    return ofPose(rotation,
                  inner(translation, translation) > 1e-30f ? unit(translation) : vectorOf(1.0f, 0.0f, 0.0f));
}

/// Of the two rotations, by Horn's formula, the one that puts the sample on the right side.
DEVICE Model byMatrix(Matrix essential, const Correspondence* sample) {
    const Vector translation = nullVectorOf(transposed(essential));
    const Matrix along = cofactorsOf(essential);
    const Matrix across = crossedColumns(translation, essential);
    float side = 0.0f;
    UNROLL
    for (int i = 0; i < LARGEST_SAMPLE; ++i)
        side += inner(times(across, firstOf(sample[i])), secondOf(sample[i]));
    const Matrix rotation = matrixPlus(along, side > 0.0f ? 1.0f : -1.0f, across);
    return ofPose(frameOf(columnOf(rotation, 0), columnOf(rotation, 1)), translation);
}

DEVICE bool takeModel(Solver* solver, const Correspondence* sample, int kind, Problem problem, Model* model) {
    const Model pose =
        solver->hasRotation ? byRotation(sample) : byMatrix(takeEssentialMatrix(&solver->points), sample);
    solver->hasRotation = false;
    float parallax = 0.0f;
    UNROLL
    for (int i = 0; i < LARGEST_SAMPLE; ++i)
        parallax +=
            parallaxOf(times(pose.rotation, firstOf(sample[i])), secondOf(sample[i]), pose.translation);
    *model = ofPose(pose.rotation, scaled(pose.translation, parallax < 0.0f ? -1.0f : 1.0f));
    // Floats spoil some roots, and those then miss their own sample.
    bool fits = true;
    UNROLL
    for (int i = 0; i < LARGEST_SAMPLE; ++i)
        fits &= sampsonError(model->matrix, sample[i], problem) < 4.0f * problem.squaredThreshold &&
                !isBehind(*model, sample[i], problem.squaredThreshold);
    return fits;
}

DEVICE float errorOf(Model model, Correspondence c, Problem problem) {
    return sampsonError(model.matrix, c, problem);
}

DEVICE bool isImplausible(Model model, Correspondence c, float squaredSlack) {
    return isBehind(model, c, squaredSlack) || isAtEpipole(model.matrix, c, squaredSlack);
}

DEVICE void addResidual(Model model, Correspondence c, Problem problem, float weight, float* sums) {
    Matrix ofEntries;
    const float residual = sampsonResidual(model.matrix, c, problem, &ofEntries);
    Vector ofTurn = {0.0f, 0.0f, 0.0f};
    Vector ofShift = ofTurn;
    UNROLL
    for (int j = 0; j < 3; ++j) {
        const Vector axis = columnOf(model.rotation, j);
        ofTurn = plus(ofTurn, 1.0f, crossed(axis, crossed(columnOf(ofEntries, j), model.translation)));
        ofShift = plus(ofShift, 1.0f, crossed(axis, columnOf(ofEntries, j)));
    }
    const Matrix slopes = ofRows(ofTurn, ofShift, ofShift);
    addRow(slopes.at, 0x3F, residual, weight, sums);
}

DEVICE void constrain(Model model, int kind, float* sums) {
    const float lengthens[PARAMETERS] = {
        0.0f, 0.0f, 0.0f, model.translation.x, model.translation.y, model.translation.z};
    forbidDirection(sums, PARAMETERS, lengthens);
}

DEVICE Model moved(Model model, int kind, Matrix step) {
    return ofPose(turnedBy(model.rotation, rowOf(step, 0)),
                  unit(plus(model.translation, 1.0f, rowOf(step, 1))));
}

DEVICE Model inPixels(Model model, Problem problem) { return model; }
