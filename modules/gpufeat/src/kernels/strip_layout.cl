#pragma once

// Where a thread's elements are, in a group that transforms rows or one that transforms columns.

#include "kernels/fft512.cl"

BEGIN_SHARED_TYPES

DEVICE int rowOfThread(void) { return groupX() * STRIP_LINES + transformOfThread(); }

/// In the image or the map, for the real (0) or imaginary (1) part.
DEVICE int2 startOfRow(Strips s, int part) {
    const uint row = s.firstRow + part * s.halfRows + rowOfThread();
    int2 start;
    start.x = row / s.stripRows * s.stepX;
    start.y = row % s.stripRows;
    return start;
}

DEVICE uint placeInRows(int plane, int planeRows, int index) {
    const int column = elementOfThread(0);
    return (plane * STRIP_LENGTH + column / STRIP_LINES * STRIP_LINES + FFT_SPAN * index) * planeRows +
           rowOfThread() * STRIP_LINES + column % STRIP_LINES;
}

DEVICE uint placeInColumns(int plane, int planeRows, int top, int index) {
    return (plane * STRIP_LENGTH + groupX() * STRIP_LINES) * planeRows + top * STRIP_LINES + threadIndex() +
           index * STRIP_THREADS;
}

END_SHARED_TYPES
