#pragma once

// Polynomials of floats, with the constant term first. Degrees must be constants, so that loops unroll.

enum { HIGHEST_DEGREE = 10 };

/// Adds `factor` times the product of two polynomials to `sum`.
DEVICE void addProductOf(const float* a, int degreeOfA, const float* b, int degreeOfB, float factor,
                         float* sum) {
    UNROLL
    for (int i = 0; i <= degreeOfA; ++i) {
        UNROLL
        for (int j = 0; j <= degreeOfB; ++j)
            sum[i + j] = fma(factor * a[i], b[j], sum[i + j]);
    }
}

/// The number z / w. Neither part is larger than 1, so a root can be as large as it likes.
typedef struct {
    float z;
    float w;
} Fraction;

/// The value at z / w, times w to the degree.
DEVICE float valueAtFraction(const float* terms, int degree, Fraction x) {
    float value = terms[degree];
    float power = 1.0f;
    UNROLL
    for (int i = degree - 1; i >= 0; --i) {
        power *= x.w;
        value = fma(value, x.z, terms[i] * power);
    }
    return value;
}

/// The real roots that are still to be handed out. Sturm sequences need doubles, so roots are bracketed on a
/// grid instead. Each bit stands for a cell from -1 to 1, of x itself or of 1 / x.
typedef struct {
    float terms[HIGHEST_DEGREE + 1];
    Offset small;
    Offset large;
} Roots;

/// @param isLarge Whether x stands for the reciprocal.
DEVICE float valueAndSlope(const float* terms, int degree, bool isLarge, float x, float* slope) {
    float value = 0.0f;
    *slope = 0.0f;
    UNROLL
    for (int i = 0; i <= degree; ++i) {
        *slope = fma(*slope, x, value);
        value = fma(value, x, isLarge ? terms[i] : terms[degree - i]);
    }
    return value;
}

DEVICE Offset cellsWithRoots(const float* terms, int degree, int cells, bool isLarge) {
    float unused;
    float before = 0.0f;
    float here = valueAndSlope(terms, degree, isLarge, -1.0f, &unused);
    Offset found = 0;
    UNROLL_BY(4)
    for (int cell = 0; cell < cells; ++cell) {
        const float next = valueAndSlope(terms, degree, isLarge, (cell + 1) * 2.0f / cells - 1.0f, &unused);
        // Two close roots only show as a dip, and noise can lift that a little off the axis.
        const bool isDip = (before < 0.0f) == (here < 0.0f) && fabs(here) < fmin(fabs(before), fabs(next)) &&
                           3.0f * fabs(here) < fabs(before + next);
        if ((here < 0.0f) != (next < 0.0f))
            found |= (Offset)1 << cell;
        else if (isDip)
            found |= (Offset)3 << (cell - 1);
        before = here;
        here = next;
    }
    return found;
}

/// @param cells An even number, up to 64.
DEVICE void bracketRoots(Roots* roots, int degree, int cells) {
    roots->small = cellsWithRoots(roots->terms, degree, cells, false);
    roots->large = cellsWithRoots(roots->terms, degree, cells, true);
}

DEVICE bool hasRoot(const Roots* roots) { return (roots->small | roots->large) != 0; }

DEVICE Fraction takeRoot(Roots* roots, int degree, int cells) {
    const bool isLarge = roots->small == 0;
    const Offset left = isLarge ? roots->large : roots->small;
    const Offset below = ~left & (left - 1);
    if (isLarge)
        roots->large &= left - 1;
    else
        roots->small &= left - 1;
    const float width = 2.0f / cells;
    const float low = (popcount((uint)below) + popcount((uint)(below >> 32))) * width - 1.0f;
    float slope;
    const float atLow = valueAndSlope(roots->terms, degree, isLarge, low, &slope);
    const float atHigh = valueAndSlope(roots->terms, degree, isLarge, low + width, &slope);
    // Newton's method comes down a dip's side to the nearer root.
    const bool crosses = (atLow < 0.0f) != (atHigh < 0.0f);
    float x = low + width * (crosses ? atLow / (atLow - atHigh) : fabs(atLow) > fabs(atHigh) ? 0.0f : 1.0f);
    float best = x;
    float least = INFINITY;
    UNROLL_BY(1)
    for (int step = 0; step < 7; ++step) {
        const float value = valueAndSlope(roots->terms, degree, isLarge, x, &slope);
        const bool isBetter = fabs(value) < least;
        best = isBetter ? x : best;
        least = isBetter ? fabs(value) : least;
        x = isBetter ? x - fmin(fmax(value * native_recip(slope), -width), width) : 0.5f * (x + best);
    }
    const Fraction root = {isLarge ? 1.0f : best, isLarge ? best : 1.0f};
    return root;
}
