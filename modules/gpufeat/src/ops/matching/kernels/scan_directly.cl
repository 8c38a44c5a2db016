// The scan for any norm and device, which sums differences along the rows. After scanFloats it only redoes
// the groups whose bounds would leave the selection too much to compute.

#include "ops/matching/kernels/direct_sums.cl"

/// Counts the parts that the selection would have to compute again: those whose second row is within fp16's
/// error of the nearest row of the split.
DEVICE uint blurredParts(RowSets sets, int query, GLOBAL const uchar* reduced, GLOBAL TwoNearest* parts,
                         ScanParams p) {
    const RowTerms terms = inReducedForm(sets, reduced, false, p).query.terms[query];
    const float error = 2 * errorShareOfFp16(p.quads) * fabs(terms.lowNorm);
    GLOBAL const TwoNearest* bounds = partsOfSplit(parts, query, p);
    float nearest = INFINITY;
    UNROLL
    for (int part = 0; part < SPLIT_PARTS; ++part)
        nearest = fmin(nearest, distanceOfRank(bounds[part].first));
    const float limit = p.finish == FINISH_ROOT ? native_sqrt(nearest * nearest + error) : nearest + error;
    uint count = 0;
    UNROLL
    for (int part = 0; part < SPLIT_PARTS; ++part)
        count += bounds[part].second != NO_RANK && distanceOfRank(bounds[part].second) <= limit;
    return count;
}

/// The group's share, or none of it if scanFloats has done well enough.
DEVICE RowSets whatIsLeft(RowSets sets, GLOBAL const uchar* reduced, GLOBAL TwoNearest* parts, ScanParams p,
                          LOCAL uint* blurred) {
    if (threadIndex() == 0)
        *blurred = 0;
    syncGroup();
    const int query = sets.query.begin + threadIndex();
    if (reduced && query < sets.query.end && !((GLOBAL const ReducedHeader*)guarded(reduced))->isWhole)
        atomic_add(blurred, blurredParts(sets, query, reduced, parts, p));
    syncGroupGlobally();
    if (reduced && *blurred <= p.mostBlurredParts)
        sets.query.end = sets.train.end = 0;
    return sets;
}

TUNED_KERNEL(scanDirectly, MATCH_THREADS, 3)(SCAN_ARGUMENTS) {
    SHARED uint4 memory[DIRECT_QUADS];
    SHARED uint blurred;
    const RowSets whole = SETS_OF_PAIR;
    const RowSets sets = whatIsLeft(shareOfGroup(whole, DIRECT_QUERIES, p), reduced, parts, p, &blurred);
    sumDirectly(p.metric, p.scanTakesRoots, false, sets, p, memory);

    const int query = sets.query.begin + threadIndex();
    if (p.partCount == 1 && query < sets.query.end)
        storeNearest(neighbourRow(indices, distances, p.found, p.firstPair + groupZ(), query),
                     nearestOfAllLanes(memory, threadIndex()));
    LOCAL const TwoNearest* ofLanes = (LOCAL const TwoNearest*)memory;
    const int ownParts = p.partCount == 1 ? 0 : max(sets.query.end - sets.query.begin, 0) * SPLIT_PARTS;
    for (int i = threadIndex(); i < ownParts; i += MATCH_THREADS) {
        const TwoNearest nearest = nearestOfBoth(ofLanes[2 * i], ofLanes[2 * i + 1]);
        partsOfSplit(parts, sets.query.begin + i / SPLIT_PARTS, p)[i % SPLIT_PARTS] =
            p.scanTakesRoots ? nearest : finishedPart(nearest, p);
    }
}
