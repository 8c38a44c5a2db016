#pragma once

// Where most peaks are beaten, as on plateaus and regular patterns, it pays to mark the disc around each
// chosen one. A single bit then rules a peak out. A peak whose bit is clear may still be beaten.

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
    return reach;
}

DEVICE void coverSpan(GLOBAL uint* covered, uint first, uint last) {
    uint bits = ~0U << first % 32;
    for (uint word = first / 32; word < last / 32; ++word, bits = ~0U)
        atomic_or(&covered[word], bits);
    atomic_or(&covered[last / 32], bits & ~0U >> (31 - last % 32));
}

/// For the chosen ones among decided entries. A subgroup takes a disc, and each of its threads some rows.
DEVICE void coverDiscs(GLOBAL uint* covered, PeakParams p, LOCAL const uint* entries, int count) {
    const int rowsApart = min(p.reach, p.height - 1);
    for (int dy = threadIndex() % 32 - rowsApart; dy <= rowsApart && threadIndex() / 32 < count; dy += 32) {
        const int reach = reachAlongRow(dy, p);
        for (int i = threadIndex() / 32; i < count; i += PEAK_THREADS / 32) {
            const int x = peakX(entries[i], p);
            const int y = peakY(entries[i] & ~PEAK_CHOSEN, p) + dy;
            if (entries[i] && y >= 0 && y < p.height)
                coverSpan(covered, y << p.rowShift | max(x - reach, 0),
                          y << p.rowShift | min(x + reach, p.width - 1));
        }
    }
}
