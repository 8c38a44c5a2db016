// One round of the greedy choice, for all peaks at once. A peak that no stronger undecided one could be in
// conflict with is what the sequential choice would take too; those near it are then out. A few rounds decide
// nearly all of a photograph's peaks, and finishChoice decides the rest.

#include "kernels/peak_cells.cl"

BEGIN_SHARED_TYPES

TUNED_KERNEL(chooseUnrivalledPeaks, PEAK_THREADS, 4)(GLOBAL uchar* work, PeakParams p, int sorted,
                                                     int round) {
    const int count = peakTally(work, p)->peaks;
    GLOBAL uint* list = peakList(work, p, sorted);
    for (int rank = firstPeakOfThread(); rank < count; rank += peakThreadsInGrid()) {
        const uint position = list[rank];
        if (!isUndecided(position))
            continue;
        const NearCells claims = nearCells(claimsOnCells(work, p, round), p, position);
        uint best = 0;
        UNROLL
        for (int i = 0; i < NEAR_CELLS_ACROSS * NEAR_CELLS_ACROSS; ++i)
            best = max(best, claims.words[i]);
        if (best == ~(uint)rank) {
            list[rank] = position | PEAK_CHOSEN;
            chosenInCells(work, p)[cellOf(position, p)] = position;
        }
    }
    for (int cell = firstPeakOfThread(); cell < p.cellCount; cell += peakThreadsInGrid())
        claimsOnCells(work, p, round + 1)[cell] = 0;
}

TUNED_KERNEL(dropBeatenPeaks, PEAK_THREADS, 4)(GLOBAL uchar* work, PeakParams p, int sorted, int round) {
    const int count = peakTally(work, p)->peaks;
    GLOBAL uint* list = peakList(work, p, sorted);
    for (int rank = firstPeakOfThread(); rank < count; rank += peakThreadsInGrid()) {
        const uint position = list[rank];
        if (!isUndecided(position))
            continue;
        if (isNearAChosenPeak(work, p, position))
            list[rank] = 0;
        else
            claimCell(claimsOnCells(work, p, round + 1), p, position, rank);
    }
}

END_SHARED_TYPES
