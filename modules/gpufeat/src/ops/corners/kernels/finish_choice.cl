// One group for each image goes down the sorted list until it has enough corners. It decides what the rounds
// left open, in order, and packs the chosen positions into the other list. Its time is linear in the peaks,
// however long the chains of conflicts among them are.

#include "ops/corners/kernels/covered_positions.cl"
#include "primitives/group/kernels/scan.cl"

enum { CHOICE_EACH = 16, CHOICE_STEP = CHOICE_EACH * PEAK_THREADS, RIVAL_WORDS = PEAK_THREADS / 32 };
// From the first step with more undecided peaks than this, the discs around chosen ones are marked.
enum { CROWDED_STEP = CHOICE_STEP * 3 / 4 };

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
        uint contested = 0;
        UNROLL
        for (int bit = 0; bit < 31; ++bit)
            contested |= rivals->later[word][word * 32 + bit];
        if (contested & ~beaten) {
            UNROLL
            for (int bit = 0; bit < 31; ++bit)
                beaten |= rivals->later[word][word * 32 + bit] & ~(uint)((int)(beaten << (31 - bit)) >> 31);
        }
        if (passedOn && !(beaten >> lane & 1))
            atomic_or(&rivals->beaten[subgroup], passedOn);
        isChosen |= word == rival / 32 && !(beaten >> rival % 32 & 1);
        syncGroup();
    }
    return isChosen;
}

/// Each thread brings an undecided position, in order, or 0. Returns what its entry becomes. With `areClear`,
/// no chosen peak is near any of them.
DEVICE uint decideBatch(GLOBAL uint* cells, PeakParams p, uint position, bool areClear, LOCAL Rivals* rivals,
                        LOCAL int* scratch, LOCAL int* total) {
    const bool isRival = position && (areClear || !chosenPeakNear(cells, p, position));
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

/// A thread's entries of a step.
typedef struct {
    uint of[CHOICE_EACH];
} ChoiceEntries;

/// Zeros beyond the list's end. What follows it was never written, so its last quad comes as `rest`.
DEVICE ChoiceEntries loadEntries(GLOBAL const uint* list, int first, int count, uint4 rest) {
    const uint4 zeros = {0, 0, 0, 0};
    ChoiceEntries entries;
    UNROLL
    for (int i = 0; i < CHOICE_EACH; i += 4) {
        const int rank = first + threadIndex() * CHOICE_EACH + i;
        uint4 quad = rank < count ? rest : zeros;
        if (rank < (count & ~3))
            quad = ((GLOBAL const uint4*)list)[rank / 4];
        entries.of[i] = quad.x;
        entries.of[i + 1] = quad.y;
        entries.of[i + 2] = quad.z;
        entries.of[i + 3] = quad.w;
    }
    return entries;
}

DEVICE void dropCovered(ChoiceEntries* entries, GLOBAL const uint* covered) {
    UNROLL
    for (int i = 0; i < CHOICE_EACH; ++i)
        entries->of[i] = isCovered(covered, entries->of[i] & ~PEAK_CHOSEN) && isUndecided(entries->of[i])
                             ? 0
                             : entries->of[i];
}

/// The undecided entries in the low half of a word, and the chosen ones in the high half.
DEVICE int tallyOf(const ChoiceEntries* entries) {
    int left = 0;
    int chosen = 0;
    UNROLL
    for (int i = 0; i < CHOICE_EACH; ++i) {
        left += min(entries->of[i], 1U);
        chosen += entries->of[i] >> 31;
    }
    return (left - chosen) | chosen << 16;
}

/// Puts the undecided entries into `open` from `slot` on, as far as there is `room`.
DEVICE void listUndecided(const ChoiceEntries* entries, int slot, int room, LOCAL uint* open) {
    if (slot >= room)
        return;
    UNROLL
    for (int i = 0; i < CHOICE_EACH; ++i)
        if (isUndecided(entries->of[i]) && slot < room)
            open[slot++] = entries->of[i];
}

DEVICE void takeDecisions(ChoiceEntries* entries, int slot, int room, LOCAL const uint* open) {
    UNROLL
    for (int i = 0; i < CHOICE_EACH; ++i)
        if (isUndecided(entries->of[i]) && slot < room)
            entries->of[i] = open[slot++];
}

DEVICE void storeChosen(const ChoiceEntries* entries, GLOBAL uint* positions) {
    UNROLL
    for (int i = 0; i < CHOICE_EACH; ++i)
        if (entries->of[i])
            *positions++ = entries->of[i] & ~PEAK_CHOSEN;
}

/// No undecided peak is near one that the rounds chose, so it starts from the plane of cells that they left
/// clear.
TUNED_KERNEL(finishChoice, PEAK_THREADS, 1)(GLOBAL uchar* work, PeakParams p, int sorted, int clearStep) {
    SHARED Rivals rivals;
    SHARED uint open[CHOICE_STEP];
    SHARED uint centres[PEAK_THREADS];
    SHARED uint centreCount;
    SHARED int scratch[PEAK_THREADS];
    SHARED int total;

    const int count = peakTally(work, p)->peaks;
    GLOBAL const uint* list = peakList(work, p, sorted);
    GLOBAL uint* covered = coveredPositions(work, p);
    const int whole = count & ~3;
    const uint4 rest = {whole < count ? list[whole] : 0, whole + 1 < count ? list[whole + 1] : 0,
                        whole + 2 < count ? list[whole + 2] : 0, 0};
    ChoiceEntries entries = loadEntries(list, 0, count, rest);
    ChoiceEntries next = loadEntries(list, CHOICE_STEP, count, rest);
    int chosenCount = 0;
    bool isCrowded = false;
    bool areAllCovered = true; // of the discs around the peaks that were chosen here
    // A turn decides entries of a step, or if none is undecided, stores those chosen and goes to the next.
    for (int first = 0; first < count && chosenCount < p.maxCorners;) {
        const int before = groupExclusiveSumAndTotal(tallyOf(&entries), PEAK_THREADS, scratch, &total);
        const int undecided = total & 0xFFFF;
        const int chosen = total >> 16;
        isCrowded |= undecided > CROWDED_STEP;
        // In a crowd, one batch is decided at a time, since its discs may cover most of the others.
        const int openCount = isCrowded ? min(undecided, (int)PEAK_THREADS) : undecided;
        listUndecided(&entries, before & 0xFFFF, openCount, open);

        for (int batch = 0; batch < openCount; batch += PEAK_THREADS) {
            syncGroup();
            if (threadIndex() == 0)
                centreCount = 0;
            const int own = batch + threadIndex();
            open[own] = decideBatch(peakCells(work, p, clearStep), p, own < openCount ? open[own] : 0,
                                    areAllCovered, &rivals, scratch, &total);
            // PoCL miscompiles the branch without this barrier.
            syncGroup();
            if (isCrowded && open[own])
                centres[atomic_inc(&centreCount)] = open[own] & ~PEAK_CHOSEN;
            syncGroup();
            coverDiscs(covered, p, centres, centreCount);
            syncGroupGlobally();
            areAllCovered &= isCrowded;
        }

        if (undecided > 0) {
            takeDecisions(&entries, before & 0xFFFF, openCount, open);
        } else {
            if (chosen > 0)
                storeChosen(&entries, peakList(work, p, 1 - sorted) + chosenCount + (before >> 16));
            chosenCount += chosen;
            first += CHOICE_STEP;
            entries = next;
        }
        if (isCrowded && (undecided == 0 || undecided > openCount))
            dropCovered(&entries, covered);
        if (undecided == 0)
            next = loadEntries(list, first + CHOICE_STEP, count, rest);
    }
    if (threadIndex() == 0)
        peakTally(work, p)->chosen = chosenCount;
}
