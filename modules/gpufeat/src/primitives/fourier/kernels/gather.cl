#pragma once

// The passes around a library's transforms. Each thread gathers a few elements of the output, so that one
// pass can transpose, pad, pack and scale. For a transposition the host gives a subgroup a block of a few
// rows and columns, which uses whole memory sectors on both sides without local memory.

#include "primitives/fourier/kernels/complex.cl"
#include "primitives/fourier/kernels/gather.h"

enum { COPY_REALS, COPY_COMPLEX, PACK_HALF, UNPACK_HALF, MIRROR_HALF, CUT_HALF };

DEVICE Offset placeOf(Strides strides, int x, int y, int z) {
    return strides.offset + (Offset)(uint)x * strides.steps[0] + (Offset)(uint)y * strides.steps[1] +
           (Offset)(uint)z * strides.steps[2];
}

DEVICE Complex complexAt(GLOBAL const Real* numbers, Strides strides, int x, int y, int z) {
    GLOBAL const Real* element = numbers + placeOf(strides, x, y, z);
    if (strides.isAligned)
        return *(GLOBAL const Complex*)element;
    return complexOf(element[0], element[1]);
}

/// The row of the opposite frequency.
DEVICE int oppositeRow(int y, int height) { return height > 1 && y > 0 ? height - y : y; }

/// OpenCV's CCS layout has the two parts of each frequency side by side. The first column of a half spectrum,
/// and the last if the width is even, are symmetric, so they are packed downwards into one column each.
DEVICE Real packedAt(GLOBAL const Real* from, FieldParams p, int x, int y, int z) {
    const int column = (x + 1) >> 1;
    const bool isPackedDown = (x == 0 || 2 * column == p.width) && p.height > 1;
    const int place = isPackedDown ? y : x;
    const int part = place > 0 && (place & 1) == 0;
    return from[placeOf(p.from, column, isPackedDown ? (y + 1) >> 1 : y, z) + part];
}

DEVICE Complex unpackedAt(GLOBAL const Real* from, FieldParams p, int x, int y, int z) {
    const bool isEdge = x == 0 || 2 * x == p.width;
    const bool isPackedDown = isEdge && p.height > 1;
    const int frequency = min(y, p.height - y);
    const bool isReal = isPackedDown ? frequency == 0 || 2 * frequency == p.height : isEdge;
    GLOBAL const Real* real =
        from + placeOf(p.from, max(2 * x - 1, 0), isPackedDown ? max(2 * frequency - 1, 0) : y, z);
    const Real imaginary = real[isReal ? 0 : isPackedDown ? p.from.steps[1] : p.from.steps[0]];
    return complexOf(real[0], isReal ? 0 : isPackedDown && frequency < y ? -imaginary : imaginary);
}

DEVICE Complex mirroredAt(GLOBAL const Real* from, FieldParams p, int x, int y, int z) {
    const bool isOpposite = 2 * x > p.width;
    const Complex value =
        complexAt(from, p.from, isOpposite ? p.width - x : x, isOpposite ? oppositeRow(y, p.height) : y, z);
    return isOpposite ? conjugate(value) : value;
}

/// The libraries need the edge columns of a half spectrum to be symmetric. OpenCV uses their symmetric part,
/// but of a single column only the upper half.
DEVICE Complex halfAt(GLOBAL const Real* from, FieldParams p, int x, int y, int z) {
    const Complex value = complexAt(from, p.from, x, y, z);
    if (x > 0 && 2 * x < p.width)
        return value;
    const int row = oppositeRow(y, p.height);
    const Complex opposite = conjugate(complexAt(from, p.from, x, row, z));
    if (p.width == 1 && row != y)
        return y < row ? value : opposite;
    return complexOf((value.x + opposite.x) * 0.5f, (value.y + opposite.y) * 0.5f);
}

DEVICE Complex gatheredAt(int task, GLOBAL const Real* from, GLOBAL const Real* operand, FieldParams p, int x,
                          int y, int z) {
    if (task == PACK_HALF)
        return complexOf(packedAt(from, p, x, y, z), 0);
    if (task == UNPACK_HALF)
        return unpackedAt(from, p, x, y, z);
    if (task == MIRROR_HALF)
        return mirroredAt(from, p, x, y, z);
    if (task == CUT_HALF)
        return halfAt(from, p, x, y, z);
    if (task == COPY_REALS) {
        const Real value = from[placeOf(p.from, x, y, z)];
        if (!p.multiplies && !p.subtracts)
            return complexOf(value, 0);
        const Real other = operand[placeOf(p.operand, x, y, z)];
        return complexOf(p.multiplies ? value * other : value - other, 0);
    }
    const Complex value =
        p.isFromReal ? complexOf(from[placeOf(p.from, x, y, z)], 0) : complexAt(from, p.from, x, y, z);
    return p.multiplies ? complexProduct(value, complexAt(operand, p.operand, x, y, z)) : value;
}

DEVICE int alongAxis(int axis, FieldParams p, int fast, int next, int last) {
    return p.fastAxis == axis ? fast : p.nextAxis == axis ? next : last;
}

DEVICE void gather(int task, GLOBAL const Real* from, GLOBAL const Real* operand, GLOBAL Real* to,
                   FieldParams p) {
    const uint band = (uint)groupX() / (uint)p.fastTiles;
    const int last = band / (uint)p.nextTiles;
    const int across = 1 << p.shift;
    const int fast = (groupX() - band * p.fastTiles) * GATHER_TURNS * across + (threadIndex() & (across - 1));
    const int next = (band - last * p.nextTiles) * (GATHER_THREADS >> p.shift) + (threadIndex() >> p.shift);
    const int firstX = alongAxis(0, p, fast, next, last) + p.firstX;
    const int firstY = alongAxis(1, p, fast, next, last);
    const int firstZ = alongAxis(2, p, fast, next, last);
    const int strideX = alongAxis(0, p, across, 0, 0);
    const int strideY = alongAxis(1, p, across, 0, 0);
    const int strideZ = alongAxis(2, p, across, 0, 0);

    // All loads start before the first store, which might otherwise alias them.
    Complex values[GATHER_TURNS];
    UNROLL
    for (int turn = 0; turn < GATHER_TURNS; ++turn) {
        const int x = firstX + turn * strideX;
        const int y = firstY + turn * strideY;
        const int z = firstZ + turn * strideZ;
        values[turn] = complexOf(0, 0);
        if (x < p.filled[0] && y < p.filled[1] && z < p.filled[2])
            values[turn] = gatheredAt(task, from, operand, p, x, y, z);
    }
    const Real scale = realOfScale(p.scale);
    UNROLL
    for (int turn = 0; turn < GATHER_TURNS; ++turn) {
        const int x = firstX + turn * strideX;
        const int y = firstY + turn * strideY;
        const int z = firstZ + turn * strideZ;
        if (x >= p.extents[0] || y >= p.extents[1] || z >= p.extents[2])
            continue;
        GLOBAL Real* element = to + placeOf(p.to, x, y, z);
        const Complex value = complexOf(values[turn].x * scale, values[turn].y * scale);
        if (task == COPY_REALS || task == PACK_HALF) {
            element[0] = value.x;
        } else if (p.to.isAligned) {
            *(GLOBAL Complex*)element = value;
        } else {
            element[0] = value.x;
            element[1] = value.y;
        }
    }
}

#define DEFINE_GATHER(name, task)                                                                            \
    KERNEL(name, GATHER_THREADS)(GLOBAL const uchar* from, GLOBAL const uchar* operand, GLOBAL uchar* to,    \
                                 FieldParams p) {                                                            \
        gather(task, (GLOBAL const Real*)from, (GLOBAL const Real*)operand, (GLOBAL Real*)to, p);            \
    }

#define GATHER_KERNELS(Numbers)                                                                              \
    DEFINE_GATHER(copyReal##Numbers, COPY_REALS)                                                             \
    DEFINE_GATHER(copyComplex##Numbers, COPY_COMPLEX)                                                        \
    DEFINE_GATHER(packHalfOf##Numbers, PACK_HALF)                                                            \
    DEFINE_GATHER(unpackHalfOf##Numbers, UNPACK_HALF)                                                        \
    DEFINE_GATHER(mirrorHalfOf##Numbers, MIRROR_HALF)                                                        \
    DEFINE_GATHER(cutHalfOf##Numbers, CUT_HALF)
