#pragma once

// Fundamental matrices, from seven points.

#include "ops/geometry/kernels/epipolar.cl"
#include "primitives/numbers/kernels/polynomials.cl"

enum { POINT_QUADS = 1, LARGEST_SAMPLE = 7, RESIDUALS = 1, PARAMETERS = 9, CUBIC_CELLS = 12 };

DEVICE int sampleSizeOf(int kind) { return LARGEST_SAMPLE; }

/// Moves a matrix along the gradient of its determinant until that is 0.
DEVICE Model ofRankTwo(Matrix m) {
    UNROLL
    for (int step = 0; step < 2; ++step) {
        const Matrix slopes = cofactorsOf(m);
        m = matrixPlus(m, -inner(rowOf(m, 0), rowOf(slopes, 0)) / matrixInner(slopes, slopes), slopes);
    }
    return modelOfMatrix(withNorm(m, 1.0f));
}

typedef struct {
    Matrix first;
    Matrix second;
    Roots roots; // of the determinant of x first + second
} Solver;

DEVICE void solve(const Correspondence* sample, int kind, Problem problem, Solver* solver) {
    Matrix basis[9];
    completeBasis(sample, LARGEST_SAMPLE, basis);
    solver->first = basis[7];
    solver->second = basis[8];
    const Matrix ofFirst = cofactorsOf(basis[7]);
    const Matrix ofSecond = cofactorsOf(basis[8]);
    solver->roots.terms[0] = matrixInner(ofSecond, basis[8]) / 3.0f;
    solver->roots.terms[1] = matrixInner(ofSecond, basis[7]);
    solver->roots.terms[2] = matrixInner(ofFirst, basis[8]);
    solver->roots.terms[3] = matrixInner(ofFirst, basis[7]) / 3.0f;
    bracketRoots(&solver->roots, 3, CUBIC_CELLS);
    if (!isSpreadOut(sample, LARGEST_SAMPLE))
        solver->roots.small = solver->roots.large = 0;
}

DEVICE bool hasModel(const Solver* solver) { return hasRoot(&solver->roots); }

DEVICE bool takeModel(Solver* solver, const Correspondence* sample, int kind, Problem problem, Model* model) {
    const Fraction root = takeRoot(&solver->roots, 3, CUBIC_CELLS);
    const Matrix zero = {{0.0f}};
    *model = ofRankTwo(matrixPlus(matrixPlus(zero, root.z, solver->first), root.w, solver->second));
    // Points in front of both cameras all lie on the same half of their epipolar lines.
    const Vector epipole = nullVectorOf(transposed(model->matrix));
    int balance = 0;
    UNROLL
    for (int i = 0; i < LARGEST_SAMPLE; ++i)
        balance +=
            inner(crossed(epipole, secondOf(sample[i])), times(model->matrix, firstOf(sample[i]))) > 0.0f;
    return isfinite(epipole.x) && (balance == 0 || balance == LARGEST_SAMPLE);
}

DEVICE float errorOf(Model model, Correspondence c, Problem problem) {
    return sampsonError(model.matrix, c, problem);
}

DEVICE bool isImplausible(Model model, Correspondence c, float squaredSlack) {
    return isAtEpipole(model.matrix, c, squaredSlack);
}

DEVICE void addResidual(Model model, Correspondence c, Problem problem, float weight, float* sums) {
    Matrix slopes;
    const float residual = sampsonResidual(model.matrix, c, problem, &slopes);
    addRow(slopes.at, 0x1FF, residual, weight, sums);
}

DEVICE void constrain(Model model, int kind, float* sums) {
    const Matrix raisesRank = withNorm(cofactorsOf(model.matrix), 1.0f);
    forbidDirection(sums, PARAMETERS, raisesRank.at);
    forbidDirection(sums, PARAMETERS, model.matrix.at);
}

DEVICE Model moved(Model model, int kind, Matrix step) {
    return ofRankTwo(matrixPlus(model.matrix, 1.0f, step));
}

DEVICE Model inPixels(Model model, Problem problem) {
    return modelOfMatrix(
        product(transposed(normalising(problem, 1)), product(model.matrix, normalising(problem, 0))));
}
