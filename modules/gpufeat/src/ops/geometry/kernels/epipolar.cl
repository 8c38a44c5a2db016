#pragma once

// What fundamental and essential matrices share.

#include "ops/geometry/kernels/correspondences.cl"
#include "ops/geometry/kernels/normal_equations.cl"

/// The squared length of the gradient of x2' F x1, in the second side's units.
DEVICE float squaredSlopeOf(Vector inSecond, Vector inFirst, Problem problem) {
    return fma(problem.squaredRatio, fma(inFirst.x, inFirst.x, inFirst.y * inFirst.y),
               fma(inSecond.x, inSecond.x, inSecond.y * inSecond.y));
}

/// Sampson's estimate of how far both points must move, squared.
DEVICE float sampsonError(Matrix m, Correspondence c, Problem problem) {
    const Vector inSecond = times(m, firstOf(c));
    const float value = inner(inSecond, secondOf(c));
    return value * value * native_recip(squaredSlopeOf(inSecond, times(transposed(m), secondOf(c)), problem));
}

/// The signed root of that, and its slope by each entry.
DEVICE float sampsonResidual(Matrix m, Correspondence c, Problem problem, Matrix* slopes) {
    const Vector inSecond = times(m, firstOf(c));
    const Vector inFirst = times(transposed(m), secondOf(c));
    const float shrink = rsqrt(squaredSlopeOf(inSecond, inFirst, problem));
    const float residual = inner(inSecond, secondOf(c)) * shrink;
    const float pull = residual * shrink * shrink;
    const Vector first =
        plus(scaled(firstOf(c), shrink), -pull * problem.squaredRatio, vectorOf(inFirst.x, inFirst.y, 0.0f));
    *slopes = ofRows(plus(scaled(first, c.a.z), -pull * inSecond.x, firstOf(c)),
                     plus(scaled(first, c.a.w), -pull * inSecond.y, firstOf(c)), first);
    return residual;
}

/// That error allows for the noise of both points already.
DEVICE float precisionOf(Model model, Correspondence c, Problem problem) { return 1.0f; }

/// An epipole fits any partner, so a feature that many others are matched to would attract it.
DEVICE bool isAtEpipole(Matrix m, Correspondence c, float squaredSlack) {
    const Vector inSecond = times(m, firstOf(c));
    const Vector inFirst = times(transposed(m), secondOf(c));
    const float growth = m.at[0] * m.at[0] + m.at[1] * m.at[1] + m.at[3] * m.at[3] + m.at[4] * m.at[4];
    return fmin(fma(inFirst.x, inFirst.x, inFirst.y * inFirst.y),
                fma(inSecond.x, inSecond.x, inSecond.y * inSecond.y)) < 2.0f * squaredSlack * growth;
}

/// Points that repeat or all lie on a line fit a whole family of matrices.
DEVICE bool isSpreadOut(const Correspondence* sample, int size) {
    bool areDistinct = true;
    float areas[2] = {0.0f, 0.0f};
    UNROLL
    for (int i = 1; i < size; ++i) {
        UNROLL
        for (int j = 0; j < i; ++j)
            areDistinct &=
                fabs(sample[i].a.x - sample[j].a.x) + fabs(sample[i].a.y - sample[j].a.y) > 1e-5f &&
                fabs(sample[i].a.z - sample[j].a.z) + fabs(sample[i].a.w - sample[j].a.w) > 1e-5f;
        areas[0] += fabs(areaOf(firstOf(sample[0]), firstOf(sample[1]), firstOf(sample[i])));
        areas[1] += fabs(areaOf(secondOf(sample[0]), secondOf(sample[1]), secondOf(sample[i])));
    }
    return areDistinct && areas[0] > 0.0f && areas[1] > 0.0f;
}

/// Fills `basis` with nine orthonormal matrices. Those after the first `size` satisfy the sample's epipolar
/// constraints. They come from arbitrary numbers, so that no common motion is a special case among them.
DEVICE void completeBasis(const Correspondence* sample, int size, Matrix* basis) {
    UNROLL
    for (int i = 0; i < 9; ++i) {
        Matrix next;
        if (i < size) {
            const Vector first = firstOf(sample[i]);
            next = ofRows(scaled(first, sample[i].a.z), scaled(first, sample[i].a.w), first);
        } else {
            UNROLL
            for (int k = 0; k < 9; ++k)
                next.at[k] = drawnIndex(9 * i + k, 2001) - 1000.0f;
        }
        UNROLL
        for (int j = 0; j < i; ++j)
            next = matrixPlus(next, -matrixInner(next, basis[j]), basis[j]);
        basis[i] = withNorm(next, 1.0f);
    }
}
