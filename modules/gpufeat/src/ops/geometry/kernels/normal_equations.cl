#pragma once

// The normal equations of a fit. Counts of parameters must be constants, so that loops unroll.

enum { MOST_PARAMETERS = 9 };

/// The sums over the points start with these. Each parameter's gradient and its row of J'J follow.
enum { OF_LOSS, OF_SQUARES, OF_INLIERS, OF_DISTANCES, OF_EQUATIONS };

#define SUMS_FOR(parameters) (OF_EQUATIONS + (parameters) * ((parameters) + 3) / 2)

/// @param used A bit for each slope that is not always 0.
DEVICE void addRow(const float* slopes, uint used, float residual, float weight, float* sums) {
    UNROLL
    for (int i = 0; i < MOST_PARAMETERS; ++i) {
        if (!(used >> i & 1))
            continue;
        const float weighted = weight * slopes[i];
        sums[SUMS_FOR(i)] = fma(weighted, residual, sums[SUMS_FOR(i)]);
        UNROLL
        for (int j = 0; j <= i; ++j)
            if (used >> j & 1)
                sums[SUMS_FOR(i) + 1 + j] = fma(weighted, slopes[j], sums[SUMS_FOR(i) + 1 + j]);
    }
}

#define PRODUCT_AT(sums, i, j) (sums)[(i) > (j) ? SUMS_FOR(i) + 1 + (j) : SUMS_FOR(j) + 1 + (i)]

DEVICE float meanStiffness(const float* sums, int parameters) {
    float trace = 0.0f;
    UNROLL
    for (int i = 0; i < parameters; ++i)
        trace += PRODUCT_AT(sums, i, i);
    return trace / parameters;
}

/// Changes the equations so that their solution has no part along a unit vector.
DEVICE void forbidDirection(float* sums, int parameters, const float* direction) {
    float image[MOST_PARAMETERS];
    float along = meanStiffness(sums, parameters);
    float pull = 0.0f;
    UNROLL
    for (int i = 0; i < parameters; ++i) {
        image[i] = 0.0f;
        UNROLL
        for (int j = 0; j < parameters; ++j)
            image[i] = fma(PRODUCT_AT(sums, i, j), direction[j], image[i]);
        along = fma(image[i], direction[i], along);
        pull = fma(sums[SUMS_FOR(i)], direction[i], pull);
    }
    UNROLL
    for (int i = 0; i < parameters; ++i) {
        image[i] = fma(-0.5f * along, direction[i], image[i]);
        sums[SUMS_FOR(i)] = fma(-pull, direction[i], sums[SUMS_FOR(i)]);
        UNROLL
        for (int j = 0; j <= i; ++j)
            PRODUCT_AT(sums, i, j) =
                fma(-image[i], direction[j], fma(-direction[i], image[j], PRODUCT_AT(sums, i, j)));
    }
}

/// Solves the damped equations by Cholesky's method, which spoils `sums`. It returns the expected gain.
DEVICE float solveForStep(float* sums, int parameters, float damping, float* step) {
    const float least = 1e-8f * meanStiffness(sums, parameters) + 1e-30f;
    float gain = 0.0f;
    UNROLL
    for (int i = 0; i < parameters; ++i) {
        float diagonal = fma(1.0f + damping, PRODUCT_AT(sums, i, i), least);
        step[i] = -sums[SUMS_FOR(i)];
        UNROLL
        for (int j = 0; j < i; ++j) {
            float entry = PRODUCT_AT(sums, i, j);
            UNROLL
            for (int k = 0; k < j; ++k)
                entry = fma(-PRODUCT_AT(sums, i, k), PRODUCT_AT(sums, j, k), entry);
            entry *= PRODUCT_AT(sums, j, j);
            PRODUCT_AT(sums, i, j) = entry;
            diagonal = fma(-entry, entry, diagonal);
            step[i] = fma(-entry, step[j], step[i]);
        }
        PRODUCT_AT(sums, i, i) = rsqrt(fmax(diagonal, least)); // the reciprocal of the factor's entry
        step[i] *= PRODUCT_AT(sums, i, i);
        gain = fma(step[i], step[i], gain);
    }
    UNROLL
    for (int i = parameters - 1; i >= 0; --i) {
        UNROLL
        for (int j = i + 1; j < parameters; ++j)
            step[i] = fma(-PRODUCT_AT(sums, j, i), step[j], step[i]);
        step[i] *= PRODUCT_AT(sums, i, i);
    }
    return gain;
}
