// One round of the greedy choice, for all peaks at once. The strongest undecided peak in a cell leads it. A
// leader that no stronger undecided peak is in conflict with is what the sequential choice would take too;
// those near it are then out. A few rounds decide nearly all of a photograph's peaks, and finishChoice
// decides the rest.
//
// Each launch is a step, which reads one plane of cells, writes the next, and clears the one after.

#include "ops/corners/kernels/peak_cells.cl"

/// On a plateau each peak waits for the one before it, so a round would decide almost nothing.
DEVICE int peaksInRounds(GLOBAL uchar* work, PeakParams p) {
    const int count = peakTally(work, p)->peaks;
    return hasPlateaus(count, p) ? 0 : count;
}

DEVICE void clearCells(GLOBAL uint* plane, PeakParams p) {
    for (int cell = firstPeakOfThread(); cell < p.cellCount; cell += peakThreadsInGrid())
        plane[cell] = 0;
}

/// From claims to the leaders' positions, with PEAK_RIVALLED for those that have to wait.
TUNED_KERNEL(challengeLeaders, PEAK_THREADS, 4)(GLOBAL uchar* work, PeakParams p, int sorted, int step) {
    const int count = peaksInRounds(work, p);
    GLOBAL const uint* list = peakList(work, p, sorted);
    GLOBAL uint* leaders = peakCells(work, p, step + 1);
    for (int rank = firstPeakOfThread(); rank < count; rank += peakThreadsInGrid()) {
        const uint position = list[rank];
        if (!isUndecided(position))
            continue;
        const NearCells claims = nearCells(peakCells(work, p, step), p, position);
        uint weaker[NEAR_CELLS];
        bool leads = false;
        UNROLL
        for (int i = 0; i < NEAR_CELLS; ++i) {
            leads |= ~claims.words[i] == (uint)rank;
            weaker[i] = (int)~claims.words[i] > rank ? list[~claims.words[i]] : 0;
        }
        if (leads)
            atomic_or(&leaders[cellOf(position, p)], position);
        UNROLL
        for (int i = 0; i < NEAR_CELLS; ++i)
            if (weaker[i] && peaksConflict(weaker[i], position, p))
                atomic_or(&leaders[nearCell(claims.first, i, p)], PEAK_RIVALLED);
    }
    clearCells(peakCells(work, p, step + 2), p);
}

/// From the leaders to the next round's claims.
TUNED_KERNEL(dropBeatenPeaks, PEAK_THREADS, 4)(GLOBAL uchar* work, PeakParams p, int sorted, int step) {
    const int count = peaksInRounds(work, p);
    GLOBAL uint* list = peakList(work, p, sorted);
    for (int rank = firstPeakOfThread(); rank < count; rank += peakThreadsInGrid()) {
        const uint position = list[rank];
        if (!isUndecided(position))
            continue;
        const uint chosen = chosenPeakNear(peakCells(work, p, step), p, position);
        if (chosen)
            list[rank] = chosen == position ? position | PEAK_CHOSEN : 0;
        else
            claimCell(peakCells(work, p, step + 1), p, position, rank);
    }
    clearCells(peakCells(work, p, step + 2), p);
}
