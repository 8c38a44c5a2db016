// The scan for any norm and device, which sums differences along the rows. After scanFloats it only redoes
// the groups whose bounds would leave the selection too much to compute.

#include "ops/matching/kernels/scan_tiles.cl"

enum {
    THREAD_ROWS = TRAIN_TILE / PART_STRIDE,
    // If the selection would have to compute more parts than this again, redoing the group here is cheaper.
    MOST_BLURRED_PARTS = DIRECT_QUERIES * SPLIT_PARTS / 6
};

typedef struct {
    uint of[THREAD_QUERIES][THREAD_ROWS];
} DirectSums;

DEVICE void addChunkAs(int metric, DirectSums* sums, LOCAL const uint4* queries, LOCAL const uint4* trains,
                       int quads) {
    UNROLL_BY(1)
    for (int quad = 0; quad < quads; ++quad) {
        UNROLL
        for (int i = 0; i < THREAD_QUERIES; ++i) {
            UNROLL
            for (int j = 0; j < THREAD_ROWS; ++j)
                sums->of[i][j] = addQuad(metric, sums->of[i][j], queries[i * CHUNK_STEP + quad],
                                         trains[j * PART_STRIDE * CHUNK_STEP + quad]);
        }
    }
}

DEVICE void addChunk(int metric, DirectSums* sums, LOCAL const uint4* queries, LOCAL const uint4* trains,
                     int quads) {
#define ADD_CHUNK(constant) addChunkAs(constant, sums, queries, trains, quads)
    FOR_METRIC(metric, ADD_CHUNK);
#undef ADD_CHUNK
}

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
    if (reduced && *blurred <= MOST_BLURRED_PARTS)
        sets.query.end = sets.train.end = 0;
    return sets;
}

KERNEL(scanDirectly, MATCH_THREADS)(SCAN_ARGUMENTS) {
    SHARED uint4 memory[(DIRECT_QUERIES + TRAIN_TILE) * CHUNK_STEP];
    SHARED uint blurred;
    LOCAL uint4* trains = memory + DIRECT_QUERIES * CHUNK_STEP;
    const RowSets whole = SETS_OF_PAIR;
    const RowSets sets = whatIsLeft(shareOfGroup(whole, DIRECT_QUERIES, p), reduced, parts, p, &blurred);
    // Two threads share each part, and take its places in turn.
    const int lane = threadIndex() % PART_STRIDE;
    const int firstOwn = threadIndex() / PART_STRIDE * THREAD_QUERIES;
    TwoNearest nearest[THREAD_QUERIES];
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        nearest[i] = noNeighbours();

    for (int tile = sets.train.begin; tile < sets.train.end; tile += TRAIN_TILE) {
        const ThreadPairs own = {sets.query.begin + firstOwn, 1, tile + lane, 2, THREAD_ROWS};
        const uint allowed = own.firstQuery < sets.query.end ? allowedPairs(sets, own, p) : 0;
        DirectSums sums = {{{0}}};
        for (int firstQuad = 0; firstQuad < p.quads; firstQuad += CHUNK_QUADS) {
            if (p.quads > CHUNK_QUADS || tile == sets.train.begin)
                loadChunk(memory, DIRECT_QUERIES, sets.query, sets.query.begin, firstQuad, p.quads);
            loadChunk(trains, TRAIN_TILE, sets.train, tile, firstQuad, p.quads);
            syncGroup();
            const int quads = allowed ? min(p.quads - firstQuad, (int)CHUNK_QUADS) : 0;
            addChunk(p.metric, &sums, memory + firstOwn * CHUNK_STEP, trains + lane * CHUNK_STEP, quads);
            syncGroup();
        }
        if (allowed) {
            UNROLL
            for (int i = 0; i < THREAD_QUERIES; ++i) {
                UNROLL
                for (int j = 0; j < THREAD_ROWS; ++j) {
                    const float value = valueOfSum(p.metric, p.finish, sums.of[i][j]);
                    nearest[i] = withLaterRow(nearest[i], allowed >> (8 * i + j) & 1 ? value : INFINITY,
                                              trainRowOf(own, j));
                }
            }
        }
    }

    LOCAL TwoNearest* ofLanes = (LOCAL TwoNearest*)memory;
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        ofLanes[(firstOwn + i) * PART_STRIDE + lane] = nearest[i];
    syncGroup();
    const int ownParts = max(sets.query.end - sets.query.begin, 0) * SPLIT_PARTS;
    for (int i = threadIndex(); i < ownParts; i += MATCH_THREADS)
        partsOfSplit(parts, sets.query.begin + i / SPLIT_PARTS, p)[i % SPLIT_PARTS] =
            finishedPart(nearestOfBoth(ofLanes[2 * i], ofLanes[2 * i + 1]), p);
}
