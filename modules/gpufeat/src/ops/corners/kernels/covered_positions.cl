#pragma once

// Where most peaks are beaten, as on plateaus and regular patterns, it pays to mark the disc around each
// chosen one. A single bit then rules a peak out.

#include "ops/corners/kernels/peak_cells.cl"

DEVICE bool isCovered(GLOBAL const uint* covered, uint position) {
    return covered[position / 32] >> position % 32 & 1;
}

/// The largest offset along a row that is a conflict, for a row within reach.
DEVICE int reachAlongRow(int rowsApart, PeakParams p) {
    const float dy = rowsApart;
    int reach = (int)fmin(native_sqrt(fmax(p.conflictSquare - dy * dy, 0.0f)), (float)p.reach);
    while (reach > 0 && !inConflict(reach, dy, p))
        --reach;
    while (reach < p.reach && inConflict(reach + 1, dy, p))
        ++reach;
    return reach;
}

DEVICE void coverSpan(GLOBAL uint* covered, uint first, uint last) {
    uint bits = ~0U << first % 32;
    for (uint word = first / 32; word < last / 32; ++word, bits = ~0U)
        atomic_or(&covered[word], bits);
    atomic_or(&covered[last / 32], bits & ~0U >> (31 - last % 32));
}

/// Neighbouring threads take the same row of different discs, which ties put into the same cache line.
DEVICE void coverDiscs(GLOBAL uint* covered, PeakParams p, LOCAL const uint* centres, int count) {
    const int rowsApart = min(p.reach, p.height - 1);
    const int rowsAtOnce = PEAK_THREADS / max(count, 1);
    if (threadIndex() >= rowsAtOnce * count)
        return;
    const int x = peakX(centres[threadIndex() % count], p);
    const int y = peakY(centres[threadIndex() % count], p);
    for (int dy = threadIndex() / count; dy <= rowsApart; dy += rowsAtOnce) {
        const int reach = reachAlongRow(dy, p);
        const int left = max(x - reach, 0);
        const int right = min(x + reach, p.width - 1);
        if (y - dy >= 0)
            coverSpan(covered, (y - dy) << p.rowShift | left, (y - dy) << p.rowShift | right);
        if (dy > 0 && y + dy < p.height)
            coverSpan(covered, (y + dy) << p.rowShift | left, (y + dy) << p.rowShift | right);
    }
}
