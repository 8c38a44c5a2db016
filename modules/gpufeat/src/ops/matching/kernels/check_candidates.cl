// The mutual test for only those train rows that some match names. Few matches pass the ratio test, so that
// saves most of the search from the train side.

#include "ops/matching/kernels/match_tests.cl"
#include "primitives/group/kernels/scan.cl"

/// Copies the train row of each listed match.
KERNEL(gatherCandidates, MATCH_THREADS)(GLOBAL const DescriptorRows* trainRows, GLOBAL const int* pairs,
                                        GLOBAL const uchar* results, GLOBAL DescriptorRows* candidates,
                                        CandidateParams p) {
    const int pair = p.firstPair + groupY();
    GLOBAL const ListSummary* list = (GLOBAL const ListSummary*)(results + pair * p.resultStride);
    const int set = setOfPair(pairs, p.train, pair);
    for (Offset i = groupX() * MATCH_THREADS + threadIndex(); i < (Offset)list->count * p.quads;
         i += groupsInX() * MATCH_THREADS) {
        const int row = (int)(i / p.quads);
        const int train = ((GLOBAL const MatchRow*)(list + 1))[row].train;
        ((GLOBAL uint4*)(candidates + rowOffset(p.candidates, groupY(), 0)))[i] =
            ((GLOBAL const uint4*)(trainRows + rowOffset(p.train.rows, set, train)))[i % p.quads];
    }
}

/// A group shortens one list. `backward` has the nearest queries of each match's train row.
KERNEL(keepMutualMatches, MATCH_THREADS)(GLOBAL IndexRows* backward, GLOBAL uchar* results, int firstPair,
                                         FilterParams p) {
    SHARED int scratch[MATCH_THREADS];
    SHARED int inStep;
    GLOBAL ListSummary* list = (GLOBAL ListSummary*)(results + (firstPair + groupX()) * p.resultStride);
    GLOBAL MatchRow* rows = (GLOBAL MatchRow*)(list + 1);
    const int count = list->count;
    int kept = 0;
    for (int first = 0; first < count; first += MATCH_THREADS) {
        const int row = min(first + threadIndex(), count - 1);
        const MatchRow match = rows[row];
        const bool passes =
            first + threadIndex() < count &&
            isMutual(neighbourRow(backward, backward, p.backward, groupX(), row), match.query, p);
        syncGroupGlobally();
        const int place = kept + groupExclusiveSumAndTotal(passes, MATCH_THREADS, scratch, &inStep);
        kept += inStep;
        if (passes)
            rows[place] = match;
    }
    syncGroupGlobally();
    if (threadIndex() == 0)
        list->count = list->total = kept;
}
