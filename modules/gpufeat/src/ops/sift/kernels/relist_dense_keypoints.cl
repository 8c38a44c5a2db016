// A pattern such as a halftone print can have more keypoints than the lists hold. This kernel then lists only
// the strongest, enough to fill the results, and counts them all. Otherwise it does nothing.
//
// The bits that say where refinement ended are a complete list of the extrema. Each round walks over them,
// and works out their keypoints again. The first rounds select by the limit on features, the next by
// strength, and the last one lists what is left. A round needs the results of the one before. Groups claim
// its chunks from a counter, so any of them can do all the work. A group that has waited too long exits; the
// one that finishes a round goes on.

#include "ops/sift/kernels/angle_histogram.cl"
#include "ops/sift/kernels/extrema.cl"
#include "ops/sift/kernels/keypoint_limit.cl"

enum { CHUNK_WORDS = REFINE_CHUNK / 2, CHUNK_BITS = 32 * CHUNK_WORDS, MOST_POLLS = 1 << 16 };

typedef struct {
    GLOBAL const float* space;
    GLOBAL const uchar* mask;
    Octave octave;
    int firstMark;  // in the octave
    uint firstCell; // in the image
} Chunk;

typedef struct {
    Selection limit;
    Selection strength;
} DenseSelections;

typedef struct {
    AngleHistogram histogram;
    uint words[CHUNK_WORDS];
    uint bins[SELECTION_BINS];
    int shared;
} DenseMemory;

DEVICE Extremum extremumOfBit(Chunk chunk, int bit, const SiftParams* p) {
    const Cell cell = cellOf(bit, chunk.firstMark, chunk.octave.markColumns, p->layers);
    Cube cube;
    loadCube(belowCell(chunk.space, chunk.octave, cell), chunk.octave, &cube);
    return extremumAt(cell, peakOf(&cube), chunk.octave, chunk.mask, p);
}

/// The bin in which this round counts an extremum's keypoints. It is 0 if this round lists them, and -1 if it
/// skips them.
DEVICE int binInRound(DenseSelections s, KeypointRow keypoint, uint cell, const SiftParams* p) {
    const SelectionKey limit = limitKey(keypoint, p->limitsBySize);
    if (!s.limit.isDone)
        return isUndecided(s.limit, limit) ? binOfKey(s.limit, limit) : -1;
    const SelectionKey strength = keyOfItem(keypoint.response, cell);
    if (!isKept(keypoint, s.limit, p->limitsBySize))
        return -1;
    if (!s.strength.isDone)
        return isUndecided(s.strength, strength) ? binOfKey(s.strength, strength) : -1;
    return strength >= s.strength.bound ? 0 : -1;
}

/// The first set bit from `bit` on, or CHUNK_BITS.
DEVICE int nextSetBit(LOCAL const uint* words, int bit) {
    for (; bit < CHUNK_BITS; bit = (bit | 31) + 1) {
        const uint rest = words[bit / 32] >> bit % 32;
        if (rest)
            return bit + popcount(~rest & (rest - 1));
    }
    return CHUNK_BITS;
}

DEVICE void walkChunk(Chunk chunk, GLOBAL const uint* settled, DenseSelections s, GLOBAL const float* spaces,
                      GLOBAL const Octave* octaves, GLOBAL uint* bins, GLOBAL OrientedTally* list,
                      GLOBAL KeypointRow* oriented, const SiftParams* p, LOCAL DenseMemory* memory) {
    // Each thread sifts its own words, so that the group orients only the extrema that matter.
    for (int i = threadIndex(); i < CHUNK_WORDS; i += ANGLE_THREADS) {
        uint word = chunk.firstMark + 2 * i < chunk.octave.markCount ? settled[chunk.firstMark / 2 + i] : 0;
        for (uint rest = word; rest; rest &= rest - 1) {
            const int bit = 32 * i + popcount(~rest & (rest - 1));
            if (binInRound(s, extremumOfBit(chunk, bit, p).keypoint, chunk.firstCell + bit, p) < 0)
                word ^= 1U << bit % 32;
        }
        memory->words[i] = word;
    }
    syncGroup();
    for (int bit = nextSetBit(memory->words, 0); bit < CHUNK_BITS; bit = nextSetBit(memory->words, bit + 1)) {
        Extremum extremum = extremumOfBit(chunk, bit, p);
        const LevelPoint point = levelPointOf(extremum.keypoint, octaves, p->firstOctave);
        buildAngleHistogram(levelOf(spaces, point, p), point, extremum.column, extremum.row,
                            &memory->histogram);
        extremum.keypoint.angle = !p->isUpright ? angleOfThread(memory->histogram.smooth, p->maxOrientations)
                                  : threadIndex() == 0 ? 0.0f
                                                       : -1.0f;
        if (extremum.keypoint.angle >= 0.0f && s.strength.isDone)
            listKeypoint(extremum.keypoint, point, list, oriented, p);
        else if (extremum.keypoint.angle >= 0.0f)
            atomic_inc(&bins[binInRound(s, extremum.keypoint, chunk.firstCell + bit, p)]);
    }
}

DEVICE bool finishesInTime(GLOBAL DenseRound* round, int chunkCount) {
    for (int poll = 0; poll < MOST_POLLS; ++poll)
        if (atomic_or(&round->finishedChunks, 0U) == (uint)chunkCount)
            return true;
    return false;
}

KERNEL(relistDenseKeypoints, ANGLE_THREADS)(GLOBAL const float* spaces, GLOBAL const uchar* masks,
                                            GLOBAL const Octave* octaves, GLOBAL const uint* settled,
                                            GLOBAL uint* counters, GLOBAL KeypointRow* oriented,
                                            SiftParams p) {
    SHARED DenseMemory memory;
    GLOBAL SiftTally* tally = tallyOf(counters, p.counterStride);
    if (!isDense(tally, p.listCapacity))
        return;
    DenseSelections s = {selectionOf(p.limit, 32, p.limit > 0), selectionOf(p.features.capacity, 64, true)};
    GLOBAL DenseRound* round = tally->denseRounds;
    bool goesOn = true;
    do {
        int index = broadcast(threadIndex() == 0 ? atomic_inc(&round->claimedChunks) : 0, &memory.shared);
        while (index < p.chunkCount) {
            const Octave octave = octaveOfChunk(octaves, index, p.octaveCount);
            const Chunk chunk = {spaces + groupY() * p.spaceStride, masks + groupY() * p.maskStride, octave,
                                 (index - octave.firstChunk) * REFINE_CHUNK, (uint)index * CHUNK_BITS};
            walkChunk(chunk, settled + (groupY() * p.markStride + octave.firstMark) / 2, s, spaces, octaves,
                      round->bins, &tally->relisted, oriented, &p, &memory);
            fenceDevice();
            syncGroup();
            if (threadIndex() == 0)
                atomic_inc(&round->finishedChunks);
            index = broadcast(threadIndex() == 0 ? atomic_inc(&round->claimedChunks) : 0, &memory.shared);
        }
        goesOn = broadcast(threadIndex() == 0 && !s.strength.isDone && finishesInTime(round, p.chunkCount),
                           &memory.shared);
        fenceDevice();
        uint counted = 0;
        for (int bin = threadIndex(); bin < SELECTION_BINS; bin += ANGLE_THREADS)
            counted += memory.bins[bin] = atomic_or(&round->bins[bin], 0U);
        counted = groupSum(counted, ANGLE_THREADS, (LOCAL int*)memory.words);
        // The first round by strength counts every keypoint, and the later ones fewer.
        if (goesOn && s.limit.isDone && threadIndex() == 0)
            atomic_max(&tally->denseTotal, counted);
        if (goesOn && s.limit.isDone)
            s.strength = narrowedTo(s.strength, findCutAlone(memory.bins, s.strength.rank));
        else if (goesOn)
            s.limit = narrowedTo(s.limit, findCutAlone(memory.bins, s.limit.rank));
        ++round;
    } while (goesOn);
}
