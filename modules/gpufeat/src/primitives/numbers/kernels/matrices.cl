#pragma once

// Vectors of three floats, and 3x3 matrices.

typedef struct {
    float x;
    float y;
    float z;
} Vector;

/// By rows.
typedef struct {
    float at[9];
} Matrix;

DEVICE Vector vectorOf(float x, float y, float z) {
    const Vector v = {x, y, z};
    return v;
}

DEVICE Vector scaled(Vector v, float factor) { return vectorOf(v.x * factor, v.y * factor, v.z * factor); }

/// a + factor b.
DEVICE Vector plus(Vector a, float factor, Vector b) {
    return vectorOf(fma(factor, b.x, a.x), fma(factor, b.y, a.y), fma(factor, b.z, a.z));
}

DEVICE float inner(Vector a, Vector b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

DEVICE Vector crossed(Vector a, Vector b) {
    return vectorOf(fma(a.y, b.z, -a.z * b.y), fma(a.z, b.x, -a.x * b.z), fma(a.x, b.y, -a.y * b.x));
}

DEVICE Vector unit(Vector v) { return scaled(v, rsqrt(inner(v, v))); }

DEVICE Vector rowOf(Matrix m, int i) { return vectorOf(m.at[3 * i], m.at[3 * i + 1], m.at[3 * i + 2]); }
DEVICE Vector columnOf(Matrix m, int j) { return vectorOf(m.at[j], m.at[3 + j], m.at[6 + j]); }

DEVICE Matrix ofRows(Vector a, Vector b, Vector c) {
    const Matrix m = {{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}};
    return m;
}

DEVICE Matrix transposed(Matrix m) { return ofRows(columnOf(m, 0), columnOf(m, 1), columnOf(m, 2)); }
DEVICE Matrix ofColumns(Vector a, Vector b, Vector c) { return transposed(ofRows(a, b, c)); }

DEVICE Vector times(Matrix m, Vector v) {
    return vectorOf(inner(rowOf(m, 0), v), inner(rowOf(m, 1), v), inner(rowOf(m, 2), v));
}

DEVICE Matrix product(Matrix a, Matrix b) {
    return ofColumns(times(a, columnOf(b, 0)), times(a, columnOf(b, 1)), times(a, columnOf(b, 2)));
}

/// The cross product of v with each column.
DEVICE Matrix crossedColumns(Vector v, Matrix m) {
    return ofColumns(crossed(v, columnOf(m, 0)), crossed(v, columnOf(m, 1)), crossed(v, columnOf(m, 2)));
}

DEVICE Matrix cofactorsOf(Matrix m) {
    return ofRows(crossed(rowOf(m, 1), rowOf(m, 2)), crossed(rowOf(m, 2), rowOf(m, 0)),
                  crossed(rowOf(m, 0), rowOf(m, 1)));
}

/// a + factor b.
DEVICE Matrix matrixPlus(Matrix a, float factor, Matrix b) {
    UNROLL
    for (int i = 0; i < 9; ++i)
        a.at[i] = fma(factor, b.at[i], a.at[i]);
    return a;
}

DEVICE float matrixInner(Matrix a, Matrix b) {
    return inner(rowOf(a, 0), rowOf(b, 0)) + inner(rowOf(a, 1), rowOf(b, 1)) +
           inner(rowOf(a, 2), rowOf(b, 2));
}

DEVICE Matrix withNorm(Matrix m, float norm) {
    const float factor = norm * rsqrt(fmax(matrixInner(m, m), 1e-36f));
    UNROLL
    for (int i = 0; i < 9; ++i)
        m.at[i] *= factor;
    return m;
}

/// For a matrix of rank 2: a unit vector at right angles to its rows.
DEVICE Vector nullVectorOf(Matrix m) {
    const Matrix products = cofactorsOf(m);
    Vector longest = rowOf(products, 0);
    UNROLL
    for (int i = 1; i < 3; ++i)
        if (inner(rowOf(products, i), rowOf(products, i)) > inner(longest, longest))
            longest = rowOf(products, i);
    return unit(longest);
}

/// The rotation whose first column is along `a`, and whose second lies in the plane of both.
DEVICE Matrix frameOf(Vector a, Vector b) {
    const Vector first = unit(a);
    const Vector third = unit(crossed(a, b));
    return ofColumns(first, crossed(third, first), third);
}

/// A rotation followed by a small one, whose axis has the length of its angle.
DEVICE Matrix turnedBy(Matrix rotation, Vector axis) {
    const Matrix change = crossedColumns(axis, rotation);
    const Matrix moved = matrixPlus(matrixPlus(rotation, 1.0f, change), 0.5f, crossedColumns(axis, change));
    return frameOf(columnOf(moved, 0), columnOf(moved, 1));
}
