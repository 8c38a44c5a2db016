// One group for each image goes down the sorted list until it has enough corners. It decides what the rounds
// left open, in order, and packs the chosen positions into the other list. Its time is linear in the peaks,
// however long the chains of conflicts among them are.

#include "ops/corners/kernels/peak_cells.cl"
#include "primitives/group/kernels/scan.cl"

enum { CHOICE_EACH = 16, CHOICE_STEP = CHOICE_EACH * PEAK_THREADS, RIVAL_WORDS = PEAK_THREADS / 32 };

/// Undecided peaks, in order, that no chosen one is near. Sets of them are bits.
typedef struct {
    uint later[RIVAL_WORDS][PEAK_THREADS]; // the weaker rivals in conflict with each
    float x[PEAK_THREADS];
    float y[PEAK_THREADS];
    uint beaten[RIVAL_WORDS];
} Rivals;

/// Fills `later`, a block of 32 x 32 pairs at a time for each subgroup. The bits beyond the last rival are
/// undefined, and do not affect the choice.
DEVICE void findConflicts(LOCAL Rivals* rivals, int words, PeakParams p) {
    for (int word = 0, own = threadIndex() / 32; word < words;) {
        if (own > word) {
            own -= ++word;
            continue;
        }
        const int rival = own * 32 + threadIndex() % 32;
        uint bits = 0;
        UNROLL
        for (int bit = 0; bit < 32; ++bit)
            if (inConflict(rivals->x[word * 32 + bit] - rivals->x[rival],
                           rivals->y[word * 32 + bit] - rivals->y[rival], p))
                bits |= 1U << bit;
        rivals->later[word][rival] = bits & (own == word ? ~1U << rival % 32 : ~0U);
        own += RIVAL_WORDS;
    }
}

/// The greedy choice, 32 rivals at a time. Every thread works out which of the 32 are chosen. Each subgroup
/// then marks what they beat in one later set of 32. Returns whether that rival is chosen.
DEVICE bool settleConflicts(LOCAL Rivals* rivals, int words, int rival) {
    const int subgroup = threadIndex() / 32;
    const int lane = threadIndex() % 32;
    bool isChosen = false;
    for (int word = 0; word < words; ++word) {
        const uint passedOn =
            subgroup > word && subgroup < words ? rivals->later[subgroup][word * 32 + lane] : 0;
        uint beaten = rivals->beaten[word];
        UNROLL
        for (int bit = 0; bit < 31; ++bit)
            beaten |= rivals->later[word][word * 32 + bit] & ~(uint)((int)(beaten << (31 - bit)) >> 31);
        if (passedOn && !(beaten >> lane & 1))
            atomic_or(&rivals->beaten[subgroup], passedOn);
        isChosen |= word == rival / 32 && !(beaten >> rival % 32 & 1);
        syncGroup();
    }
    return isChosen;
}

/// Each thread brings an undecided position, in order, or 0. Returns what its entry becomes.
DEVICE uint decideBatch(GLOBAL uint* cells, PeakParams p, uint position, LOCAL Rivals* rivals,
                        LOCAL int* scratch, LOCAL int* total) {
    const bool isRival = position && !chosenPeakNear(cells, p, position);
    const int rival = groupExclusiveSumAndTotal(isRival, PEAK_THREADS, scratch, total);
    // The others fill the slots from the end, because PoCL 6.0 miscompiles a branch here.
    const int slot = isRival ? rival : PEAK_THREADS - 1 - (threadIndex() - rival);
    rivals->x[slot] = peakX(position, p);
    rivals->y[slot] = peakY(position, p);
    if (threadIndex() < RIVAL_WORDS)
        rivals->beaten[threadIndex()] = 0;
    const int words = (*total + 31) / 32;
    syncGroupGlobally(); // The cells were read above, and are written below.
    findConflicts(rivals, words, p);
    syncGroup();
    const bool isChosen = settleConflicts(rivals, words, rival) && isRival;
    if (isChosen)
        cells[cellOf(position, p)] = position;
    return isChosen ? position | PEAK_CHOSEN : 0;
}

/// No undecided peak is near one that the rounds chose, so it starts from the plane of cells that they left
/// clear.
TUNED_KERNEL(finishChoice, PEAK_THREADS, 1)(GLOBAL uchar* work, PeakParams p, int sorted, int clearStep) {
    SHARED Rivals rivals;
    SHARED uint open[CHOICE_STEP];
    SHARED int scratch[PEAK_THREADS];
    SHARED int total;

    const int count = peakTally(work, p)->peaks;
    GLOBAL const uint* list = peakList(work, p, sorted);
    // What follows the list's end was never written, so its last quad is read by words.
    const int whole = count & ~3;
    const uint4 rest = {whole < count ? list[whole] : 0, whole + 1 < count ? list[whole + 1] : 0,
                        whole + 2 < count ? list[whole + 2] : 0, 0};
    int chosenCount = 0;
    for (int first = 0; first < count && chosenCount < p.maxCorners; first += CHOICE_STEP) {
        uint entries[CHOICE_EACH];
        int undecided = 0;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; i += 4) {
            const int rank = first + threadIndex() * CHOICE_EACH + i;
            const uint4 quad = rank < whole ? ((GLOBAL const uint4*)list)[rank / 4] : rest;
            const uint loaded[4] = {quad.x, quad.y, quad.z, quad.w};
            UNROLL
            for (int k = 0; k < 4; ++k) {
                entries[i + k] = rank + k < count ? loaded[k] : 0;
                undecided += isUndecided(entries[i + k]);
            }
        }
        const int firstOpen = groupExclusiveSumAndTotal(undecided, PEAK_THREADS, scratch, &total);
        const int openCount = total;
        int slot = firstOpen;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; ++i)
            if (isUndecided(entries[i]))
                open[slot++] = entries[i];
        syncGroup();

        for (int batch = 0; batch < openCount; batch += PEAK_THREADS) {
            const int own = batch + threadIndex();
            open[own] = decideBatch(peakCells(work, p, clearStep), p, own < openCount ? open[own] : 0,
                                    &rivals, scratch, &total);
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
        slot = chosenCount + groupExclusiveSumAndTotal(chosen, PEAK_THREADS, scratch, &total);
        chosenCount += total;
        UNROLL
        for (int i = 0; i < CHOICE_EACH; ++i)
            if (entries[i])
                peakList(work, p, 1 - sorted)[slot++] = entries[i] & ~PEAK_CHOSEN;
    }
    if (threadIndex() == 0)
        peakTally(work, p)->chosen = chosenCount;
}
