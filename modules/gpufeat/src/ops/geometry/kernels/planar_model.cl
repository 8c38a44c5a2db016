#pragma once

// Homographies, and the affine maps and similarities among them.

#include "ops/geometry/kernels/correspondences.cl"
#include "ops/geometry/kernels/normal_equations.cl"

enum { POINT_QUADS = 1, LARGEST_SAMPLE = 4, RESIDUALS = 2, PARAMETERS = 9 };

DEVICE int sampleSizeOf(int kind) { return kind == KIND_HOMOGRAPHY ? 4 : kind == KIND_AFFINE ? 3 : 2; }

/// Imposes exactly what rounding may have blurred.
DEVICE Model ofKind(Matrix m, int kind) {
    if (kind == KIND_HOMOGRAPHY)
        return modelOfMatrix(withNorm(m, 1.0f));
    m.at[6] = m.at[7] = 0.0f;
    m.at[8] = 1.0f;
    if (kind == KIND_SIMILARITY) {
        m.at[4] = m.at[0];
        m.at[3] = -m.at[1];
    }
    return modelOfMatrix(m);
}

typedef struct {
    Matrix matrix;
    bool isValid;
} Solver;

/// The map takes three corners to three corners. Their weights decide where a fourth point goes.
DEVICE void solve(const Correspondence* sample, int kind, Problem problem, Solver* solver) {
    Vector corners[2][3];
    float areas[2][4];
    UNROLL
    for (int side = 0; side < 2; ++side) {
        const Vector a = side ? secondOf(sample[0]) : firstOf(sample[0]);
        const Vector b = side ? secondOf(sample[1]) : firstOf(sample[1]);
        const Vector d = side ? secondOf(sample[3]) : firstOf(sample[3]);
        // A similarity keeps a right angle.
        const Vector c = kind == KIND_SIMILARITY ? vectorOf(a.x - (b.y - a.y), a.y + (b.x - a.x), 1.0f)
                         : side                  ? secondOf(sample[2])
                                                 : firstOf(sample[2]);
        corners[side][0] = a;
        corners[side][1] = b;
        corners[side][2] = c;
        areas[side][0] = areaOf(d, b, c);
        areas[side][1] = areaOf(a, d, c);
        areas[side][2] = areaOf(a, b, d);
        areas[side][3] = areaOf(a, b, c);
    }
    solver->isValid = areas[0][3] != 0.0f && areas[1][3] != 0.0f;
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const float weight =
            kind == KIND_HOMOGRAPHY ? areas[1][i] / areas[0][i] * areas[0][3] / areas[1][3] : 1.0f;
        // No camera sees points from both sides of the line that goes to infinity.
        solver->isValid &= (weight > 0.0f || (problem.mayFold && weight < 0.0f)) && isfinite(weight);
        corners[1][i] = scaled(corners[1][i], weight / areas[0][3]);
    }
    solver->matrix = product(ofColumns(corners[1][0], corners[1][1], corners[1][2]),
                             cofactorsOf(ofRows(corners[0][0], corners[0][1], corners[0][2])));
}

DEVICE bool hasModel(const Solver* solver) { return solver->isValid; }

DEVICE bool takeModel(Solver* solver, const Correspondence* sample, int kind, Problem problem, Model* model) {
    solver->isValid = false;
    *model = ofKind(solver->matrix, kind);
    return true;
}

DEVICE float errorOf(Model model, Correspondence c, Problem problem) {
    return transferError(model.matrix, c);
}

DEVICE bool isImplausible(Model model, Correspondence c, float squaredSlack) { return false; }

/// Where the map enlarges, it enlarges the first point's noise too.
DEVICE float precisionOf(Model model, Correspondence c, Problem problem) {
    const Vector to = times(model.matrix, firstOf(c));
    const Vector ofX = plus(rowOf(model.matrix, 0), -c.a.z, rowOf(model.matrix, 2));
    const Vector ofY = plus(rowOf(model.matrix, 1), -c.a.w, rowOf(model.matrix, 2));
    const float growth =
        0.5f * (ofX.x * ofX.x + ofX.y * ofX.y + ofY.x * ofY.x + ofY.y * ofY.y) * native_recip(to.z * to.z);
    return (1.0f + problem.squaredRatio) * native_recip(fma(problem.squaredRatio, growth, 1.0f));
}

DEVICE void addResidual(Model model, Correspondence c, Problem problem, float weight, float* sums) {
    const Vector to = times(model.matrix, firstOf(c));
    const float shrink = 1.0f / to.z;
    const Vector from = scaled(firstOf(c), shrink);
    const Matrix ofX = ofRows(from, from, scaled(from, -to.x * shrink));
    const Matrix ofY = ofRows(from, from, scaled(from, -to.y * shrink));
    addRow(ofX.at, 0x1C7, fma(to.x, shrink, -c.a.z), weight, sums);
    addRow(ofY.at, 0x1F8, fma(to.y, shrink, -c.a.w), weight, sums);
}

DEVICE void constrain(Model model, int kind, float* sums) {
    const float diagonal = 0.70710678f;
    UNROLL_BY(1)
    for (int k = 0; k < PARAMETERS - 2 * sampleSizeOf(kind); ++k) {
        // A homography has no scale. The others have a fixed last row, and a similarity two equal pairs.
        const Matrix direction = {{k == 3 ? diagonal : 0.0f, k == 4 ? diagonal : 0.0f, 0.0f,
                                   k == 4 ? diagonal : 0.0f, k == 3 ? -diagonal : 0.0f, 0.0f,
                                   k == 0 ? 1.0f : 0.0f, k == 1 ? 1.0f : 0.0f, k == 2 ? 1.0f : 0.0f}};
        const Matrix chosen = kind == KIND_HOMOGRAPHY ? model.matrix : direction;
        forbidDirection(sums, PARAMETERS, chosen.at);
    }
}

DEVICE Model moved(Model model, int kind, Matrix step) {
    return ofKind(matrixPlus(model.matrix, 1.0f, step), kind);
}

DEVICE Model inPixels(Model model, Problem problem) {
    const float scale = problem.scales[1];
    const Matrix back = {
        {scale, 0.0f, problem.centres[1][0], 0.0f, scale, problem.centres[1][1], 0.0f, 0.0f, 1.0f}};
    return modelOfMatrix(product(back, product(model.matrix, normalising(problem, 0))));
}
