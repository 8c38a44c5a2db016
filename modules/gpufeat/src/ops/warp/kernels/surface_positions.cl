#pragma once

// Where each pixel of a surface comes from, in the order of operations of OpenCV's stitching warpers.

#include "ops/warp/kernels/warp.h"
#include "primitives/numbers/kernels/angles.cl"

#define HALF_TURN 3.14159265358979323846f
// Far enough from underflow for quotient().
#define LEAST_DEPTH 0x1p-120f

typedef struct {
    float x, y;
} Position;

/// a / b rounded to nearest, away from the ends of the range. Divisions by one `b` share its reciprocal.
DEVICE float quotient(float a, float b) {
    const float rough = native_recip(b);
    const float reciprocal = fma(fma(-b, rough, 1.0f), rough, rough);
    const float close = a * reciprocal;
    return fma(fma(-b, close, a), reciprocal, close);
}

/// The ray through a point of the surface is (row.x * column.x, row.y, row.x * column.y).
DEVICE Position rayFactors(Mapping mapping, bool isColumn, int coordinate) {
    const float along = quotient((float)coordinate, mapping.scale);
    Position factors = {1.0f, along};
    if (mapping.surface == SURFACE_PLANE) {
        factors.x = isColumn ? along - mapping.planeX : 1.0f;
        factors.y = isColumn ? mapping.planeDistance : along - mapping.planeY;
    } else if (isColumn || mapping.surface == SURFACE_SPHERE) {
        // The part of a tile that lies beyond the region may have any angle.
        const float angle = isColumn ? along : HALF_TURN - along;
        const Rotation rotation = rotationOf(fmin(fabs(angle), 4.0f), false);
        factors.x = angle < 0.0f ? -rotation.sine : rotation.sine;
        factors.y = rotation.cosine;
    }
    return factors;
}

DEVICE float matrixRowTimes(Mapping mapping, int row, float x, float y, float z) {
    return mapping.matrix[3 * row] * x + mapping.matrix[3 * row + 1] * y + mapping.matrix[3 * row + 2] * z;
}

DEVICE Position positionInImage(Mapping mapping, Position column, Position row) {
    const float x = row.x * column.x;
    const float z = row.x * column.y;
    const float depth = matrixRowTimes(mapping, 2, x, row.y, z);
    const float across = quotient(matrixRowTimes(mapping, 0, x, row.y, z), depth);
    const float down = quotient(matrixRowTimes(mapping, 1, x, row.y, z), depth);
    const Position position = {depth > LEAST_DEPTH ? across : -1.0f, depth > LEAST_DEPTH ? down : -1.0f};
    return position;
}

DEVICE Position positionInRegion(Mapping mapping, int column, int row) {
    const float x = matrixRowTimes(mapping, 0, (float)column, (float)row, 1.0f);
    const float y = matrixRowTimes(mapping, 1, (float)column, (float)row, 1.0f);
    const float z = matrixRowTimes(mapping, 2, (float)column, (float)row, 1.0f);
    Position position = {-1.0f, -1.0f};
    if (mapping.surface == SURFACE_PLANE) {
        if (!(z > LEAST_DEPTH))
            return position;
        position.x = mapping.scale * (mapping.planeX + quotient(x, z) * mapping.planeDistance);
        position.y = mapping.scale * (mapping.planeY + quotient(y, z) * mapping.planeDistance);
    } else {
        const bool isSphere = mapping.surface == SURFACE_SPHERE;
        const float radius = sqrtRounded(isSphere ? x * x + y * y + z * z : x * x + z * z);
        if (!(radius > LEAST_DEPTH))
            return position;
        position.x = mapping.scale * atan2(x, z);
        position.y = isSphere ? mapping.scale * (HALF_TURN - acos(quotient(y, radius)))
                              : quotient(mapping.scale * y, radius);
    }
    position.x -= (float)mapping.left;
    position.y -= (float)mapping.top;
    return position;
}
