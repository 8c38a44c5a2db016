// Takes the place of a scan and a selection for lists so long that the selection's rounds would compute every
// distance many times. A group for each query keeps all its ranks where its parts would be, and sorts the
// nearest in the list itself. Every set must be full.

#include "ops/matching/kernels/neighbour_lists.cl"
#include "primitives/group/kernels/selection.cl"
#include "primitives/group/kernels/sort.cl"

/// The k lowest of the ranks are at or below this, and no others.
DEVICE Rank barOfLowest(GLOBAL const Rank* ranks, int count, int k, LOCAL SelectionMemory* memory) {
    Selection lowest = startSelection(k, 64, count > k && k > 0, memory);
    while (!lowest.isDone) {
        for (int i = threadIndex(); i < count; i += SELECTION_THREADS)
            countKey(lowest, ~ranks[i], memory->bins);
        lowest = finishRound(lowest, memory);
    }
    return ~lowest.bound;
}

DEVICE void sortList(NeighbourRow row, int count) {
    SortStep step = {1, 1};
    do {
        for (int i = threadIndex(); lowPlace(step, i) < count; i += MATCH_THREADS) {
            const int low = lowPlace(step, i);
            const int high = highPlace(step, low);
            const Rank first = loadRank(row, low);
            const Rank second = high < count ? loadRank(row, high) : NO_RANK;
            if (second < first) {
                storeRank(row, low, second);
                storeRank(row, high, first);
            }
        }
        syncGroupGlobally();
        step = nextSortStep(step);
    } while (step.run < count);
}

KERNEL(sortNeighbours, MATCH_THREADS)(SCAN_ARGUMENTS) {
    SHARED SelectionMemory memory;
    SHARED uint withinCount;
    SHARED uint listedCount;
    const RowSets sets = SETS_OF_PAIR;
    const int query = p.firstQuery + groupX();
    GLOBAL Rank* ranks = (GLOBAL Rank*)partsOfQuery(parts, query, p);
    if (threadIndex() == 0)
        withinCount = listedCount = 0;
    syncGroup();
    for (int train = threadIndex(); train < sets.train.end; train += MATCH_THREADS) {
        const Rank rank = rankIfAllowed(p.metric, sets, query, train, p);
        if (rank <= highestRankWithin(p.maxDistance))
            ranks[atomic_inc(&withinCount)] = rank;
    }
    syncGroupGlobally();

    const int within = withinCount;
    if (counts && threadIndex() == 0)
        *(GLOBAL int*)(counts + rowOffset(p.counts, 0, query)) = within;
    const NeighbourRow row = listOfQuery(query, starts, indices, distances, p);
    const Rank bar = barOfLowest(ranks, within, row.k, &memory);
    for (int i = threadIndex(); i < within && row.k > 0; i += MATCH_THREADS)
        if (ranks[i] <= bar)
            storeRank(row, atomic_inc(&listedCount), ranks[i]);
    for (int i = within + threadIndex(); i < row.k; i += MATCH_THREADS)
        storeRank(row, i, NO_RANK);
    syncGroupGlobally();
    sortList(row, min(within, row.k));
}
