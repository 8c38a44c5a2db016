#pragma once

// The parts of a good features workspace. A group's Y is its image.

#include "ops/corners/kernels/good_features.h"

DEVICE GLOBAL uchar* peakPart(GLOBAL uchar* work, PeakParams p, Offset part) {
    return work + groupY() * p.imageStride + part;
}

DEVICE GLOBAL PeakTally* peakTally(GLOBAL uchar* work, PeakParams p) {
    return (GLOBAL PeakTally*)peakPart(work, p, 0);
}

DEVICE GLOBAL uint* peakList(GLOBAL uchar* work, PeakParams p, int list) {
    return (GLOBAL uint*)peakPart(work, p, list == 0 ? p.lists[0] : p.lists[1]);
}

/// Bits for positions that are known to be in conflict with a chosen peak.
DEVICE GLOBAL uint* coveredPositions(GLOBAL uchar* work, PeakParams p) {
    return (GLOBAL uint*)peakPart(work, p, p.covered);
}

/// Only where neighbouring pixels tie can more than a quarter of them be peaks.
DEVICE bool hasPlateaus(int peaks, PeakParams p) { return peaks > p.listWords / 4; }

DEVICE int peakX(uint position, PeakParams p) { return position & ((1U << p.rowShift) - 1); }
DEVICE int peakY(uint position, PeakParams p) { return position >> p.rowShift; }

DEVICE float peakResponse(GLOBAL uchar* work, PeakParams p, uint position) {
    return ((GLOBAL const float*)peakPart(
        work, p, p.responses))[(uint)peakY(position, p) * p.pitch + peakX(position, p)];
}

DEVICE bool isInPeakMask(GLOBAL const uchar* mask, PeakMask rows, int x, int y) {
    return rows.step == 0 || mask[rows.offset + y * rows.step + x];
}

DEVICE int firstPeakOfThread(void) { return groupX() * PEAK_THREADS + threadIndex(); }
DEVICE int peakThreadsInGrid(void) { return groupsInX() * PEAK_THREADS; }

DEVICE bool inConflict(float dx, float dy, PeakParams p) { return dx * dx + dy * dy < p.conflictSquare; }

/// The plane of cells that a step of the choice reads. In any plane, 0 stands for no peak.
DEVICE GLOBAL uint* peakCells(GLOBAL uchar* work, PeakParams p, int step) {
    return (GLOBAL uint*)peakPart(work, p, p.cells) + (Offset)p.cellCount * (step % CELL_PLANES);
}

DEVICE int cellOf(uint position, PeakParams p) {
    return (uint)peakY(position, p) / p.cellSide * p.cellsAcross + (uint)peakX(position, p) / p.cellSide;
}

/// A claim is the complement of a rank, so the best one stays.
DEVICE void claimCell(GLOBAL uint* claims, PeakParams p, uint position, int rank) {
    atomic_max(&claims[cellOf(position, p)], ~(uint)rank);
}
