#pragma once

// Where each pixel of remap, warpAffine and warpPerspective comes from. OpenCV 4 rounds a position to a 32nd
// of a pixel, and at a sharp edge the next 32nd gives another value, so its roundings are followed exactly.

#include "ops/warp/kernels/surface_positions.cl"
#include "primitives/numbers/kernels/doubles.cl"

#define FAR_STEPS 0x1p29f

DEVICE Position positionInMaps(Mapping mapping, GLOBAL const uchar* firstMap, GLOBAL const uchar* secondMap,
                               int x, int y) {
    const MapLayout maps = mapping.maps;
    firstMap += maps.first.offset + y * maps.first.step;
    secondMap += maps.second.offset + y * maps.second.step;
    Position position;
    if (maps.floatStride > 0) {
        position.x = ((GLOBAL const float*)firstMap)[x * maps.floatStride];
        position.y = ((GLOBAL const float*)secondMap)[x * maps.floatStride];
    } else {
        const uint past = maps.second.step > 0 ? ((GLOBAL const ushort*)secondMap)[x] : 0;
        position.x = fma((float)(past % 32), 1.0f / 32, (float)((GLOBAL const short*)firstMap)[2 * x]);
        position.y =
            fma((float)(past / 32 % 32), 1.0f / 32, (float)((GLOBAL const short*)firstMap)[2 * x + 1]);
        // The nearest pixel to a half is the next one, as in OpenCV 5.
        position.x += mapping.steps == 1 ? 1.0f / 64 : 0.0f;
        position.y += mapping.steps == 1 ? 1.0f / 64 : 0.0f;
    }
    if (maps.isRelative) {
        const float steps = (float)mapping.steps;
        const float unit = mapping.steps == 32 ? 1.0f / 32 : 1.0f;
        position.x = (float)x + (steps > 0.0f ? rint(position.x * steps) * unit : position.x);
        position.y = (float)y + (steps > 0.0f ? rint(position.y * steps) * unit : position.y);
    }
    return position;
}

DEVICE Double doubleTimesWhole(Double a, int b) { return doubleProduct(a, doubleOfLong(b)); }

/// To nearest, for what fits an int.
DEVICE int roundedDouble(Double value) { return (int)doubleSum(value, doubleOfFloat(0x1.8p52f)); }

/// What a column or a row adds to a position, in 1024ths of a pixel. The floats hold the bits of ints.
DEVICE Position affineTerms(Mapping mapping, bool isColumn, int coordinate) {
    uint terms[2];
    UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const Double term = isColumn
                                ? doubleTimesWhole(mapping.exactMatrix[3 * axis], coordinate)
                                : doubleSum(doubleTimesWhole(mapping.exactMatrix[3 * axis + 1], coordinate),
                                            mapping.exactMatrix[3 * axis + 2]);
        terms[axis] = roundedDouble(doubleTimesWhole(term, 1024)) + (isColumn ? 0 : 512 / mapping.steps);
    }
    const Position both = {as_float(terms[0]), as_float(terms[1])};
    return both;
}

DEVICE float affineCoordinate(Mapping mapping, float ofColumn, float ofRow) {
    return (float)((int)(as_uint(ofColumn) + as_uint(ofRow)) & (mapping.steps == 1 ? -1024 : -32)) * 0x1p-10f;
}

DEVICE Double exactRowTimes(Mapping mapping, int row, int x, int y) {
    return doubleSum(doubleSum(doubleTimesWhole(mapping.exactMatrix[3 * row], x),
                               doubleTimesWhole(mapping.exactMatrix[3 * row + 1], y)),
                     mapping.exactMatrix[3 * row + 2]);
}

/// In steps.
DEVICE Position exactPerspectivePosition(Mapping mapping, int x, int y) {
    const int inBlock = x % mapping.blockColumns;
    Double sums[3];
    UNROLL
    for (int row = 0; row < 3; ++row)
        sums[row] = doubleSum(exactRowTimes(mapping, row, x - inBlock, y),
                              doubleTimesWhole(mapping.exactMatrix[3 * row], inBlock));
    const Double scale = sums[2] << 1 ? doubleQuotient(doubleOfLong(mapping.steps), sums[2]) : 0;
    float steps[2];
    UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const Double exact = doubleProduct(sums[axis], scale);
        steps[axis] =
            fabs(floatOfDouble(exact)) < FAR_STEPS ? (float)roundedDouble(exact) : floatOfDouble(exact);
    }
    const Position position = {steps[0], steps[1]};
    return position;
}

/// A tile's row, such that floats suffice: column i is at whole + past + slope * i / (1 + bend * i) steps.
typedef struct {
    float whole[2];
    float past[2];
    float slope[2];
    float bend; // NaN where floats do not suffice
} PerspectiveRow;

DEVICE PerspectiveRow perspectiveRowAt(Mapping mapping, int x, int y) {
    const Double inverse = doubleQuotient(doubleOfLong(1), exactRowTimes(mapping, 2, x, y));
    const Double scale = doubleTimesWhole(inverse, mapping.steps);
    const Double bend = doubleProduct(mapping.exactMatrix[6], inverse);
    PerspectiveRow row;
    row.bend = floatOfDouble(bend);
    bool isTame = fabs(row.bend) < 0.25f / WARP_TILE_COLUMNS;
    UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const Double start = doubleProduct(exactRowTimes(mapping, axis, x, y), scale);
        row.whole[axis] = rint(floatOfDouble(start));
        row.past[axis] = floatOfDouble(doubleDifference(start, doubleOfFloat(row.whole[axis])));
        row.slope[axis] = floatOfDouble(doubleDifference(doubleProduct(mapping.exactMatrix[3 * axis], scale),
                                                         doubleProduct(start, bend)));
        isTame &= fabs(row.whole[axis]) < 0x1p23f;
    }
    row.bend = isTame ? row.bend : NAN;
    return row;
}

DEVICE Position perspectivePosition(Mapping mapping, PerspectiveRow row, int x, int y) {
    const float column = (float)(x % WARP_TILE_COLUMNS);
    const float along = column * native_recip(fma(row.bend, column, 1.0f));
    float steps[2];
    bool isSure = true;
    UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const float offset = fma(row.slope[axis], along, row.past[axis]);
        isSure &= fabs(offset - rint(offset)) < 0.5f - 0x1p-21f * (fabs(offset) + 2.0f);
        steps[axis] = row.whole[axis] + rint(offset);
    }
    Position position = {steps[0], steps[1]};
    if (!isSure)
        position = exactPerspectivePosition(mapping, x, y);
    position.x *= mapping.steps == 1 ? 1.0f : 1.0f / 32;
    position.y *= mapping.steps == 1 ? 1.0f : 1.0f / 32;
    return position;
}

DEVICE Position floatMatrixPosition(Mapping mapping, int x, int y) {
    float sums[3];
    UNROLL
    for (int row = 0; row < 3; ++row)
        sums[row] = fma(mapping.matrix[3 * row], (float)x,
                        mapping.matrix[3 * row + 1] * (float)y + mapping.matrix[3 * row + 2]);
    const Position position = {quotient(sums[0], sums[2]), quotient(sums[1], sums[2])};
    return position;
}
