#pragma once

// Copies many matrices into one, where a call for each would take far longer than the copying. Group (x, y)
// takes a share of matrix x.

#include "ops/matching/kernels/matching.h"

template <class Unit>
DEVICE void copyPiece(const GatheredPiece& piece, uchar* whole, Offset step) {
    const Offset rowUnits = piece.rowBytes / sizeof(Unit);
    for (Offset i = groupY() * MATCH_THREADS + threadIndex(); i < rowUnits * piece.rows;
         i += gridDim.y * MATCH_THREADS) {
        const Offset row = i / rowUnits;
        reinterpret_cast<Unit*>(whole + piece.place + row * step)[i % rowUnits] =
            reinterpret_cast<const Unit*>(piece.address + row * piece.step)[i % rowUnits];
    }
}

KERNEL(gatherPieces, MATCH_THREADS)(const GatheredPiece* pieces, uchar* whole, Offset step) {
    const GatheredPiece piece = pieces[groupX()];
    if ((piece.address | piece.step | piece.place | piece.rowBytes | step) % QUAD_BYTES == 0)
        copyPiece<uint4>(piece, whole, step);
    else
        copyPiece<uchar>(piece, whole, step);
}
