// Takes the place of a scan and a selection for lists so long that the selection's rounds would compute every
// distance many times. A group for each query keeps all its ranks where its parts would be, and sorts the
// nearest in the list itself. Every set must be full.

#include "kernels/matching/neighbour_lists.cl"
#include "kernels/matching/rank_pool.cl"

BEGIN_SHARED_TYPES

/// Found a byte at a time, with a bin for each thread. Without ranks it is above all.
DEVICE Rank kthLowestRank(GLOBAL const Rank* ranks, int count, uint k, LOCAL uint* bins) {
    Rank known = 0;
    UNROLL_BY(1)
    for (int shift = 56; shift >= 0; shift -= 8) {
        bins[threadIndex()] = 0;
        syncGroup();
        for (int i = threadIndex(); i < count; i += MATCH_THREADS) {
            const Rank upper = ranks[i] >> shift;
            if (upper >> 8 == known)
                atomic_inc(&bins[upper & 255]);
        }
        syncGroup();
        int bin = count > 0 ? 0 : 255;
        for (; bin < 255 && k > bins[bin]; ++bin)
            k -= bins[bin];
        known = known << 8 | bin;
        syncGroup();
    }
    return known;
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

KERNEL(sortNeighbours, MATCH_THREADS)(SEARCH_ARGUMENTS) {
    SHARED uint bins[MATCH_THREADS];
    SHARED uint withinCount;
    SHARED uint listedCount;
    const Search search = SEARCH_OF_PAIR;
    const int query = p.firstQuery + groupX();
    GLOBAL Rank* ranks = (GLOBAL Rank*)partsOfQuery(parts, query, p);
    if (threadIndex() == 0)
        withinCount = listedCount = 0;
    syncGroup();
    for (int train = threadIndex(); train < search.train.end; train += MATCH_THREADS) {
        const Rank rank = rankIfAllowed(p.metric, search, query, train, p);
        if (rank <= highestRankWithin(p.maxDistance))
            ranks[atomic_inc(&withinCount)] = rank;
    }
    syncGroupGlobally();

    const int within = withinCount;
    if (counts && threadIndex() == 0)
        *(GLOBAL int*)(counts + rowOffset(p.counts, 0, query)) = within;
    const NeighbourRow row = listOfQuery(query, starts, indices, distances, p);
    const Rank bar = kthLowestRank(ranks, within > row.k ? within : 0, row.k, bins);
    for (int i = threadIndex(); i < within && row.k > 0; i += MATCH_THREADS)
        if (ranks[i] <= bar)
            storeRank(row, atomic_inc(&listedCount), ranks[i]);
    for (int i = within + threadIndex(); i < row.k; i += MATCH_THREADS)
        storeRank(row, i, NO_RANK);
    syncGroupGlobally();
    sortList(row, min(within, row.k));
}

END_SHARED_TYPES
