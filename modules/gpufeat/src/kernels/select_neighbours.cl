// One group for each query of a strip of distances: lists its k nearest within a limit, and counts all
// within it. A round passes over the distances once and yields the next MATCH_THREADS of the list.

#include "kernels/ranks.cl"

BEGIN_SHARED_TYPES

enum {
    PASS_BATCH = 4,  // distances that a thread reads between barriers
    PASS_SLACK = 64, // candidates beyond those wanted that are not yet worth a sort
    PASS_CANDIDATES = MATCH_THREADS + PASS_SLACK + PASS_BATCH * MATCH_THREADS
};

typedef struct {
    Rank candidates[PASS_CANDIDATES];
    Rank sorted[MATCH_THREADS];
    uint candidateCount;
} PassMemory;

/// Ranks are distinct, so the order in which they were added does not show.
DEVICE void sortNearest(LOCAL PassMemory* memory, int count, int wanted) {
    for (int i = threadIndex(); i < count; i += MATCH_THREADS) {
        const Rank rank = memory->candidates[i];
        int place = 0;
        for (int other = 0; other < count; ++other)
            place += memory->candidates[other] < rank;
        if (place < wanted)
            memory->sorted[place] = rank;
    }
}

/// Leaves the `wanted` lowest ranks from `lowest` on in memory->sorted, padded with NO_RANK. Returns how many
/// of this thread's distances are within the limit.
DEVICE int passOverDistances(GLOBAL const float* distances, Rank lowest, int wanted, SelectParams p,
                             LOCAL PassMemory* memory) {
    memory->sorted[threadIndex()] = NO_RANK;
    if (threadIndex() == 0)
        memory->candidateCount = 0;
    syncGroup();
    int within = 0;
    const int trainCount = lowest < NO_RANK ? p.trainCount : 0;
    for (int first = 0, end = 0; first < trainCount; first = end) {
        // Nothing bars the first ones, so they are few.
        end = min(first + (first == 0 ? 1 : PASS_BATCH) * MATCH_THREADS, trainCount);
        const Rank bar = memory->sorted[wanted - 1];
        float batch[PASS_BATCH];
        UNROLL
        for (int i = 0; i < PASS_BATCH; ++i)
            batch[i] = distances[min(first + i * MATCH_THREADS + threadIndex(), end - 1)];
        UNROLL
        for (int i = 0; i < PASS_BATCH; ++i) {
            const int train = first + i * MATCH_THREADS + threadIndex();
            const Rank rank = train < end && batch[i] <= p.maxDistance ? rankOf(batch[i], train) : NO_RANK;
            within += rank != NO_RANK;
            if (rank >= lowest && rank < bar)
                memory->candidates[atomic_inc(&memory->candidateCount)] = rank;
        }
        syncGroup();
        const int count = memory->candidateCount;
        const bool sorts = count > wanted + PASS_SLACK || end == trainCount;
        if (sorts)
            sortNearest(memory, count, wanted);
        syncGroup();
        if (sorts)
            memory->candidates[threadIndex()] = memory->sorted[threadIndex()];
        if (sorts && threadIndex() == 0)
            memory->candidateCount = min(count, wanted);
        syncGroup();
    }
    return within;
}

/// With `starts`, lists have those places and lengths in the table's first row. `counts` may be null.
KERNEL(selectNeighbours, MATCH_THREADS)(GLOBAL const uchar* strip, GLOBAL const Offset* starts,
                                        GLOBAL uchar* indices, GLOBAL uchar* distances, GLOBAL uchar* counts,
                                        SelectParams p) {
    SHARED PassMemory memory;
    SHARED uint total;
    const int query = p.firstQuery + groupX();
    NeighbourRow row = neighbourRow(indices, distances, p.found, 0, starts ? 0 : query);
    if (starts) {
        row.indices += starts[query];
        row.distances += starts[query];
        row.k = (int)(starts[query + 1] - starts[query]);
    }
    if (threadIndex() == 0)
        total = 0;

    Rank lowest = 0;
    for (int done = 0; done < row.k; done += MATCH_THREADS) {
        const int wanted = min(row.k - done, (int)MATCH_THREADS);
        const int within = passOverDistances((GLOBAL const float*)(strip + groupX() * p.stripStep), lowest,
                                             wanted, p, &memory);
        if (counts && done == 0 && within > 0)
            atomic_add(&total, (uint)within);
        if (threadIndex() < wanted)
            storeRank(row, done + threadIndex(), memory.sorted[threadIndex()]);
        lowest = memory.sorted[wanted - 1] + 1;
        syncGroup();
    }
    if (counts && threadIndex() == 0)
        *(GLOBAL int*)(counts + rowOffset(p.counts, 0, query)) = total;
}

END_SHARED_TYPES
