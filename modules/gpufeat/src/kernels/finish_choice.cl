// One group for each image goes down the sorted list until it has enough corners. It decides what the rounds
// left open, in order, and packs the chosen positions into the other list. Its time is linear in the peaks,
// however long the chains of conflicts among them are.

#include "kernels/group.cl"
#include "kernels/peak_cells.cl"

BEGIN_SHARED_TYPES

enum { CHOICE_EACH = 16, CHOICE_STEP = CHOICE_EACH * PEAK_THREADS, RIVAL_WORDS = PEAK_THREADS / 32 };

/// Undecided peaks, in order, that no chosen one is near. Sets of them are bits.
typedef struct {
    uint later[PEAK_THREADS][RIVAL_WORDS]; // the weaker rivals in conflict with each
    float x[PEAK_THREADS];
    float y[PEAK_THREADS];
    uint haveLater[RIVAL_WORDS];
    uint beaten[RIVAL_WORDS];
} Rivals;

DEVICE void findConflicts(LOCAL Rivals* rivals, int count, PeakParams p) {
    // As many threads share a rival as its words allow.
    const int words = (count + 31) / 32;
    for (int task = threadIndex(); task < count * words; task += PEAK_THREADS) {
        const int rival = task % count;
        const int word = task / count;
        if (word < rival / 32)
            continue;
        uint bits = 0;
        UNROLL_BY(8)
        for (int bit = 0; bit < 32; ++bit) {
            const int other = min(word * 32 + bit, count - 1);
            bits |=
                (uint)inConflict(rivals->x[other] - rivals->x[rival], rivals->y[other] - rivals->y[rival], p)
                << bit;
        }
        bits &= word == rival / 32 ? ~1U << rival % 32 : ~0U;
        bits &= word == count / 32 ? (1U << count % 32) - 1 : ~0U;
        rivals->later[rival][word] = bits;
        if (bits)
            atomic_or(&rivals->haveLater[rival / 32], 1U << rival % 32);
    }
}

/// The sequential choice, by one thread. It visits only chosen rivals that beat others.
DEVICE void settleConflicts(LOCAL Rivals* rivals) {
    uint beaten[RIVAL_WORDS] = {0};
    UNROLL
    for (int word = 0; word < RIVAL_WORDS; ++word) {
        uint waiting = rivals->haveLater[word] & ~beaten[word];
        while (waiting) {
            const int rival = word * 32 + popcount((waiting - 1) & ~waiting);
            // Words past the last rival hold anything, and beat no one.
            UNROLL
            for (int other = word; other < RIVAL_WORDS; ++other)
                beaten[other] |= rivals->later[rival][other];
            waiting &= (waiting - 1) & ~beaten[word];
        }
        rivals->beaten[word] = beaten[word];
    }
}

/// The sum over earlier threads, and in `total` over all, until the next call.
DEVICE int sumWithTotal(int value, LOCAL int* scratch, LOCAL int* total) {
    const int before = groupExclusiveSum(value, scratch);
    if (threadIndex() == PEAK_THREADS - 1)
        *total = before + value;
    syncGroup();
    return before;
}

/// Each thread brings an undecided position, in order, or 0. Returns what its entry becomes.
DEVICE uint decideBatch(GLOBAL uchar* work, PeakParams p, uint position, LOCAL Rivals* rivals,
                        LOCAL int* scratch, LOCAL int* total) {
    const bool isRival = position && !isNearAChosenPeak(work, p, position);
    const int rival = sumWithTotal(isRival, scratch, total);
    if (isRival) {
        rivals->x[rival] = peakX(position, p);
        rivals->y[rival] = peakY(position, p);
    }
    if (threadIndex() < RIVAL_WORDS)
        rivals->haveLater[threadIndex()] = 0;
    syncGroup();
    findConflicts(rivals, *total, p);
    syncGroup();
    if (threadIndex() == 0)
        settleConflicts(rivals);
    syncGroupGlobally(); // The cells were read above, and are written below.
    const bool isChosen = isRival && !(rivals->beaten[rival / 32] >> rival % 32 & 1);
    if (isChosen)
        chosenInCells(work, p)[cellOf(position, p)] = position;
    return isChosen ? position | PEAK_CHOSEN : 0;
}

TUNED_KERNEL(finishChoice, PEAK_THREADS, 1)(GLOBAL uchar* work, PeakParams p, int sorted) {
    SHARED Rivals rivals;
    SHARED uint open[CHOICE_STEP];
    SHARED int scratch[PEAK_THREADS];
    SHARED int total;

    const int count = peakTally(work, p)->peaks;
    GLOBAL const uint4* list = (GLOBAL const uint4*)peakList(work, p, sorted);
    int chosenCount = 0;
    for (int first = 0; first < count && chosenCount < p.maxCorners; first += CHOICE_STEP) {
        uint entries[CHOICE_EACH];
        int undecided = 0;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; i += 4) {
            const int rank = first + threadIndex() * CHOICE_EACH + i;
            const uint4 quad = list[min(rank, count - 1) / 4];
            const uint loaded[4] = {quad.x, quad.y, quad.z, quad.w};
            UNROLL
            for (int k = 0; k < 4; ++k) {
                entries[i + k] = rank + k < count ? loaded[k] : 0;
                undecided += isUndecided(entries[i + k]);
            }
        }
        const int firstOpen = sumWithTotal(undecided, scratch, &total);
        const int openCount = total;
        int slot = firstOpen;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; ++i)
            if (isUndecided(entries[i]))
                open[slot++] = entries[i];
        syncGroup();

        for (int batch = 0; batch < openCount; batch += PEAK_THREADS) {
            const int own = batch + threadIndex();
            open[own] = decideBatch(work, p, own < openCount ? open[own] : 0, &rivals, scratch, &total);
            syncGroupGlobally();
        }

        int chosen = 0;
        slot = firstOpen;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; ++i) {
            if (isUndecided(entries[i]))
                entries[i] = open[slot++];
            chosen += entries[i] != 0;
        }
        slot = chosenCount + sumWithTotal(chosen, scratch, &total);
        chosenCount += total;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; ++i)
            if (entries[i])
                peakList(work, p, 1 - sorted)[slot++] = entries[i] & ~PEAK_CHOSEN;
    }
    if (threadIndex() == 0)
        peakTally(work, p)->chosen = chosenCount;
}

END_SHARED_TYPES
