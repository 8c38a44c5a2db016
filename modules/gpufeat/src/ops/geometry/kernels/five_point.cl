#pragma once

// Nistér's five-point method. The essential matrix is x X + y Y + z Z + W, where the four matrices satisfy
// the sample. Ten cubic equations in x, y and z make it essential, and elimination leaves one in z.

#include "ops/geometry/kernels/epipolar.cl"
#include "primitives/numbers/kernels/polynomials.cl"

enum { QUADRATIC_TERMS = 10, CUBIC_TERMS = 20, EQUATIONS = 10, FIVE_POINT_CELLS = 64 };

// A linear form has the factors of x, y, z and 1, which are numbered from 0 to 3.

DEVICE int quadraticTerm(int i, int j) { return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

/// The order is xxx, yyy, xxy, xyy, xxz, xx, yyz, yy, xyz, xy; then x, y and 1, each with falling powers of
/// z.
DEVICE int cubicTerm(int i, int j, int k) {
    const int xs = (i == 0) + (j == 0) + (k == 0);
    const int ys = (i == 1) + (j == 1) + (k == 1);
    const int ones = (i == 3) + (j == 3) + (k == 3);
    return ones + (xs + ys == 3   ? (xs == 3   ? 0
                                     : ys == 3 ? 1
                                               : 1 + ys)
                   : xs + ys == 2 ? (xs == 2   ? 4
                                     : ys == 2 ? 6
                                               : 8)
                   : xs + ys == 1 ? 10 + 3 * ys
                                  : 16);
}

/// Adds `factor` times the product of two of the matrix's entries.
DEVICE void addEntryProduct(const Matrix* span, int a, int b, float factor, float* quadratic) {
    UNROLL
    for (int i = 0; i < 16; ++i)
        quadratic[quadraticTerm(i / 4, i % 4)] =
            fma(factor * span[i / 4].at[a], span[i % 4].at[b], quadratic[quadraticTerm(i / 4, i % 4)]);
}

DEVICE void addTimesEntry(const float* quadratic, const Matrix* span, int entry, float* cubic) {
    UNROLL
    for (int i = 0; i < 4; ++i) {
        UNROLL
        for (int j = 0; j <= i; ++j) {
            UNROLL
            for (int k = 0; k < 4; ++k)
                cubic[cubicTerm(i, j, k)] =
                    fma(quadratic[quadraticTerm(i, j)], span[k].at[entry], cubic[cubicTerm(i, j, k)]);
        }
    }
}

/// det E = 0, and (E E' - trace(E E') / 2) E = 0.
DEVICE void writeEquations(const Matrix* span, float equations[EQUATIONS][CUBIC_TERMS]) {
    float products[6][QUADRATIC_TERMS] = {{0.0f}};
    UNROLL
    for (int row = 0; row < 3; ++row) {
        float minor[QUADRATIC_TERMS] = {0.0f};
        addEntryProduct(span, 3 + (row + 1) % 3, 6 + (row + 2) % 3, 1.0f, minor);
        addEntryProduct(span, 3 + (row + 2) % 3, 6 + (row + 1) % 3, -1.0f, minor);
        addTimesEntry(minor, span, row, equations[9]);
        UNROLL
        for (int i = 0; i < 3 * (row + 1); ++i)
            addEntryProduct(span, 3 * row + i % 3, i, 1.0f, products[quadraticTerm(row, i / 3)]);
    }
    UNROLL
    for (int term = 0; term < QUADRATIC_TERMS; ++term) {
        const float halfTrace = 0.5f * (products[0][term] + products[2][term] + products[5][term]);
        UNROLL
        for (int row = 0; row < 3; ++row)
            products[quadraticTerm(row, row)][term] -= halfTrace;
    }
    UNROLL
    for (int entry = 0; entry < 9; ++entry) {
        UNROLL
        for (int k = 0; k < 3; ++k)
            addTimesEntry(products[quadraticTerm(entry / 3, k)], span, 3 * k + entry % 3, equations[entry]);
    }
}

/// Gauss-Jordan, for the last six rows. Rows are swapped by selection, so that they can stay in registers.
DEVICE void eliminate(float equations[EQUATIONS][CUBIC_TERMS]) {
    UNROLL
    for (int pivot = 0; pivot < EQUATIONS; ++pivot) {
        UNROLL
        for (int row = pivot + 1; row < EQUATIONS; ++row) {
            const bool isLarger = fabs(equations[row][pivot]) > fabs(equations[pivot][pivot]);
            UNROLL
            for (int term = pivot; term < CUBIC_TERMS; ++term) {
                const float upper = equations[pivot][term];
                const float lower = equations[row][term];
                equations[pivot][term] = isLarger ? lower : upper;
                equations[row][term] = isLarger ? upper : lower;
            }
        }
        const float inverse = 1.0f / equations[pivot][pivot];
        UNROLL
        for (int term = pivot + 1; term < CUBIC_TERMS; ++term) {
            equations[pivot][term] *= inverse;
            UNROLL
            for (int row = 0; row < EQUATIONS; ++row)
                if (row > pivot || (row >= 4 && row < pivot))
                    equations[row][term] =
                        fma(-equations[row][pivot], equations[pivot][term], equations[row][term]);
        }
    }
}

typedef struct {
    Matrix span[4];
    /// Three equations, as the polynomials in z that multiply x, y and 1. The first two are cubic.
    float factors[3][3][5];
    Roots roots;
} FivePoints;

DEVICE void solveFivePoints(const Correspondence* sample, FivePoints* solved) {
    Matrix basis[9];
    completeBasis(sample, 5, basis);
    UNROLL
    for (int i = 0; i < 4; ++i)
        solved->span[i] = basis[5 + i];
    float equations[EQUATIONS][CUBIC_TERMS] = {{0.0f}};
    writeEquations(solved->span, equations);
    eliminate(equations);

    // The row of xxz less z times that of xx has no xx left; the same goes for yy and xy.
    UNROLL
    for (int row = 0; row < 3; ++row) {
        float squares = 0.0f;
        UNROLL
        for (int i = 0; i < 15; ++i) {
            const int power = i % 5;
            const int terms = i / 5 == 2 ? 4 : 3;
            const int last = 9 + i / 5 * 3 + terms;
            const float factor =
                (power < terms ? equations[4 + 2 * row][last - power] : 0.0f) -
                (power > 0 && power <= terms ? equations[5 + 2 * row][last - power + 1] : 0.0f);
            solved->factors[row][i / 5][power] = factor;
            squares = fma(factor, factor, squares);
        }
        UNROLL
        for (int i = 0; i < 15; ++i)
            solved->factors[row][i / 5][i % 5] *= rsqrt(squares);
    }
    UNROLL
    for (int power = 0; power <= HIGHEST_DEGREE; ++power)
        solved->roots.terms[power] = 0.0f;
    UNROLL
    for (int row = 0; row < 3; ++row) {
        float minor[7] = {0.0f};
        addProductOf(solved->factors[(row + 1) % 3][0], 3, solved->factors[(row + 2) % 3][1], 3, 1.0f, minor);
        addProductOf(solved->factors[(row + 2) % 3][0], 3, solved->factors[(row + 1) % 3][1], 3, -1.0f,
                     minor);
        addProductOf(minor, 6, solved->factors[row][2], 4, 1.0f, solved->roots.terms);
    }
    bracketRoots(&solved->roots, HIGHEST_DEGREE, FIVE_POINT_CELLS);
}

DEVICE Matrix takeEssentialMatrix(FivePoints* solved) {
    const Fraction root = takeRoot(&solved->roots, HIGHEST_DEGREE, FIVE_POINT_CELLS);
    Matrix atRoot;
    UNROLL
    for (int i = 0; i < 9; ++i)
        atRoot.at[i] = valueAtFraction(solved->factors[i / 3][i % 3], i % 3 == 2 ? 4 : 3, root);
    const Vector solution = nullVectorOf(atRoot);
    const float weights[4] = {solution.x, solution.y, solution.z * root.z, solution.z * root.w};
    Matrix sum = {{0.0f}};
    UNROLL
    for (int i = 0; i < 4; ++i)
        sum = matrixPlus(sum, weights[i], solved->span[i]);
    return withNorm(sum, 1.41421356f);
}
