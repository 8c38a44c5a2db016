// The scan for any norm and device, which sums differences along the rows. After scanFloats it only redoes
// the groups whose bounds would leave the selection too much to compute.

#include "kernels/matching/scan_tiles.cl"

BEGIN_SHARED_TYPES

enum {
    THREAD_ROWS = SEARCH_TILE / PART_STRIDE,
    // With more of its parts in doubt, a group would cost the selection more than it costs this scan.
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

/// The split's parts whose second is within the error of halves of the split's nearest.
DEVICE uint blurredParts(Search search, int query, GLOBAL const uchar* reduced, GLOBAL TwoNearest* parts,
                         SearchParams p) {
    const RowTerms terms = inReducedForm(search, reduced, false, p).query.terms[query];
    const float error = 2 * errorShareOfHalves(p.quads) * fabs(terms.lowNorm);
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
DEVICE Search whatIsLeft(Search search, GLOBAL const uchar* reduced, GLOBAL TwoNearest* parts, SearchParams p,
                         LOCAL uint* blurred) {
    if (threadIndex() == 0)
        *blurred = 0;
    syncGroup();
    const int query = search.query.begin + threadIndex();
    if (reduced && query < search.query.end && !((GLOBAL const ReducedHeader*)reduced)->isWhole)
        atomic_add(blurred, blurredParts(search, query, reduced, parts, p));
    syncGroupGlobally();
    if (reduced && *blurred <= MOST_BLURRED_PARTS)
        search.query.end = search.train.end = 0;
    return search;
}

KERNEL(scanDirectly, MATCH_THREADS)(SEARCH_ARGUMENTS) {
    SHARED uint4 memory[(DIRECT_QUERIES + SEARCH_TILE) * CHUNK_STEP];
    SHARED uint blurred;
    LOCAL uint4* trains = memory + DIRECT_QUERIES * CHUNK_STEP;
    const Search whole = SEARCH_OF_PAIR;
    const Search search = whatIsLeft(shareOfGroup(whole, DIRECT_QUERIES, p), reduced, parts, p, &blurred);
    // Two threads share each part, and take its places in turn.
    const int lane = threadIndex() % PART_STRIDE;
    const int firstOwn = threadIndex() / PART_STRIDE * THREAD_QUERIES;
    TwoNearest nearest[THREAD_QUERIES];
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        nearest[i] = noNeighbours();

    for (int tile = search.train.begin; tile < search.train.end; tile += SEARCH_TILE) {
        const ThreadPairs own = {search.query.begin + firstOwn, 1, tile + lane, 2, THREAD_ROWS};
        const uint allowed = own.firstQuery < search.query.end ? allowedPairs(search, own, p) : 0;
        DirectSums sums = {{{0}}};
        for (int firstQuad = 0; firstQuad < p.quads; firstQuad += CHUNK_QUADS) {
            if (p.quads > CHUNK_QUADS || tile == search.train.begin)
                loadChunk(memory, DIRECT_QUERIES, search.query, search.query.begin, firstQuad, p.quads);
            loadChunk(trains, SEARCH_TILE, search.train, tile, firstQuad, p.quads);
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

    LOCAL TwoNearest* halves = (LOCAL TwoNearest*)memory;
    UNROLL
    for (int i = 0; i < THREAD_QUERIES; ++i)
        halves[(firstOwn + i) * PART_STRIDE + lane] = nearest[i];
    syncGroup();
    const int ownParts = max(search.query.end - search.query.begin, 0) * SPLIT_PARTS;
    for (int i = threadIndex(); i < ownParts; i += MATCH_THREADS)
        partsOfSplit(parts, search.query.begin + i / SPLIT_PARTS, p)[i % SPLIT_PARTS] =
            finishedPart(nearestOfBoth(halves[2 * i], halves[2 * i + 1]), p);
}

END_SHARED_TYPES
