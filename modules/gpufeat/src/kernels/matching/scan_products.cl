// The scan on tensor cores, for rows of any length.

#include "kernels/matching/product_keys.cl"
#include "kernels/matching/tensor_cores.cl"

BEGIN_SHARED_TYPES

enum { PRODUCT_ROUND_ROWS = SPLIT_PARTS << PLACE_BITS };

/// What a row adds to its pairs' keys.
typedef union {
    uint norm; // of bits or bytes; a train row's is shifted above its place
    RowTerms ofHalves;
} KeyTerms;

typedef struct {
    uint4 chunks[(PRODUCT_QUERIES + SEARCH_TILE) * CHUNK_STEP]; // the queries, then the train rows
    KeyTerms terms[PRODUCT_QUERIES + SEARCH_TILE];
} ProductMemory;

DEVICE int keyOf(bool isBound, uint sum, KeyTerms query, KeyTerms train, int place) {
    // A query's own norm is added later. The product may wrap, but the key fits.
    return isBound ? keyOfBound(as_float(sum), query.ofHalves, train.ofHalves, place)
                   : train.norm - sum * (2U << PLACE_BITS);
}

DEVICE Rank rankOfKey(int product, int key, KeyTerms query, int firstRow, SearchParams p) {
    const float value = product == PRODUCT_OF_HALVES
                            ? as_float(boundOfKey(key))
                            : valueOfSum(METRIC_BITS, p.finish, (key >> PLACE_BITS) + query.norm);
    return key < NO_KEY ? rankOf(value, firstRow + rowAtPlace(key & PLACE_MASK)) : NO_RANK;
}

/// A thread looks after the terms of the row with its index in local memory. Returns the norm so far.
DEVICE uint updateTerms(int product, uint norm, Search search, int tile, int quads,
                        LOCAL ProductMemory* memory) {
    const int row = threadIndex() - PRODUCT_QUERIES;
    if (quads == 0 || row >= SEARCH_TILE || (row < 0 && tile != search.train.begin))
        return 0;
    if (product == PRODUCT_OF_HALVES) {
        memory->terms[threadIndex()].ofHalves =
            row < 0 ? termsOfRow(search.query, search.query.begin + threadIndex())
                    : termsOfRow(search.train, tile + row);
        return 0;
    }
    LOCAL const uint4* own = memory->chunks + threadIndex() * CHUNK_STEP;
    UNROLL_BY(1)
    for (int quad = 0; quad < quads; quad += STEP_QUADS)
        norm = addDotOfQuads(product, addDotOfQuads(product, norm, own[quad], own[quad]), own[quad + 1],
                             own[quad + 1]);
    const uint inRound = (uint)(tile + row - search.train.begin) % PRODUCT_ROUND_ROWS;
    memory->terms[threadIndex()].norm =
        row < 0 ? norm : (norm << PLACE_BITS) + inRound / PART_STRIDE * 2 + inRound % 2;
    return norm;
}

/// `own` counts from the starts of the tiles.
DEVICE void rankPairs(bool isBound, const ProductSums* sums, uint allowed, ThreadPairs own, int firstPlace,
                      LOCAL const KeyTerms* terms, TwoKeys* keys) {
    UNROLL
    for (int j = 0; j < LANE_PLACES; j += 2) {
        LOCAL const KeyTerms* trains = terms + PRODUCT_QUERIES + trainRowOf(own, j);
        UNROLL
        for (int i = 0; i < THREAD_QUERIES; ++i) {
            const KeyTerms query = terms[queryOf(own, i)];
            const int a = keyOf(isBound, sums->of[i][j], query, trains[0], firstPlace + j);
            const int b = keyOf(isBound, sums->of[i][j + 1], query, trains[1], firstPlace + j + 1);
            keys[i] = withKeys(keys[i], allowed >> (8 * i + j) & 1 ? a : NO_KEY,
                               allowed >> (8 * i + j + 1) & 1 ? b : NO_KEY);
        }
    }
}

/// Gives each kind of key, and tiles whose pairs are all allowed, code of their own.
DEVICE void rankTile(int product, const ProductSums* sums, bool allowsAll, uint allowed, ThreadPairs own,
                     int firstPlace, LOCAL const KeyTerms* terms, TwoKeys* keys) {
    if (product == PRODUCT_OF_HALVES && allowsAll)
        rankPairs(true, sums, ~0U, own, firstPlace, terms, keys);
    else if (product == PRODUCT_OF_HALVES && allowed)
        rankPairs(true, sums, allowed, own, firstPlace, terms, keys);
    else if (allowsAll)
        rankPairs(false, sums, ~0U, own, firstPlace, terms, keys);
    else if (allowed)
        rankPairs(false, sums, allowed, own, firstPlace, terms, keys);
}

/// Four teams divide the queries, and two such fours the parts.
DEVICE ThreadPairs pairsOfThread(int firstQuery, int firstTrain) {
    const ThreadPairs own = {firstQuery + threadIndex() / 64 * TEAM_QUERIES + threadIndex() % 32 / 4, 8,
                             firstTrain + threadIndex() / 32 % 2 * 8 + threadIndex() % 4 * 2, 1, LANE_PLACES};
    return own;
}

DEVICE void scanTile(int product, Search search, int tile, SearchParams p, LOCAL ProductMemory* memory,
                     TwoKeys* keys) {
    const int teamQuery = threadIndex() / 64 * TEAM_QUERIES;
    const bool hasQueries = search.query.begin + teamQuery < search.query.end;
    const int rowQuads = tile < search.train.end ? search.quads : 0;
    const bool allowsAll = hasQueries && !isRestricted(search) && tile + SEARCH_TILE <= search.train.end;
    const uint allowed = allowsAll || !hasQueries || rowQuads == 0
                             ? 0
                             : allowedPairs(search, pairsOfThread(search.query.begin, tile), p);
    LOCAL uint4* trains = memory->chunks + PRODUCT_QUERIES * CHUNK_STEP;
    ProductSums sums = {{{0}}};
    uint norm = 0;
    int firstQuad = 0;
    do {
        if (rowQuads > CHUNK_QUADS || tile == search.train.begin)
            loadChunk(memory->chunks, PRODUCT_QUERIES, search.query, search.query.begin, firstQuad, rowQuads);
        loadChunk(trains, SEARCH_TILE, search.train, tile, firstQuad, rowQuads);
        syncGroup();
        const int quads = min(rowQuads - firstQuad, (int)CHUNK_QUADS);
        norm = updateTerms(product, norm, search, tile, quads, memory);
        UNROLL_BY(1)
        for (int quad = 0; hasQueries && quad < quads; quad += STEP_QUADS)
            addProducts(product, &sums, memory->chunks + teamQuery * CHUNK_STEP + quad,
                        trains + threadIndex() / 32 % 2 * 8 * CHUNK_STEP + quad);
        syncGroup();
        firstQuad += CHUNK_QUADS;
    } while (firstQuad < rowQuads);
    rankTile(product, &sums, allowsAll, allowed, pairsOfThread(0, 0),
             (uint)(tile - search.train.begin) % PRODUCT_ROUND_ROWS / SPLIT_PARTS, memory->terms, keys);
}

/// Even a split without rows has a round, to write its parts.
DEVICE void scanProducts(int product, Search search, GLOBAL TwoNearest* parts, SearchParams p,
                         LOCAL ProductMemory* memory) {
    const ThreadPairs own = pairsOfThread(0, 0);
    int tile = search.train.begin;
    do {
        const int round = tile;
        TwoKeys keys[THREAD_QUERIES] = {noKeys(), noKeys(), noKeys(), noKeys()};
        do {
            scanTile(product, search, tile, p, memory, keys);
            tile += SEARCH_TILE;
        } while (tile < min(round + PRODUCT_ROUND_ROWS, search.train.end));
        UNROLL
        for (int i = 0; i < THREAD_QUERIES; ++i) {
            const int query = search.query.begin + queryOf(own, i);
            if (query >= search.query.end)
                continue;
            const KeyTerms terms = memory->terms[queryOf(own, i)];
            const TwoNearest ofRound = {rankOfKey(product, keys[i].first, terms, round + own.firstTrain, p),
                                        rankOfKey(product, keys[i].second, terms, round + own.firstTrain, p)};
            const TwoNearest finished = finishedPart(ofRound, p);
            GLOBAL TwoNearest* part = partsOfSplit(parts, query, p) + own.firstTrain / 2;
            *part = round == search.train.begin ? finished : nearestOfBoth(*part, finished);
        }
    } while (tile < search.train.end);
}

TUNED_KERNEL(scanBits, MATCH_THREADS, 3)(SEARCH_ARGUMENTS) {
    SHARED ProductMemory memory;
    const Search whole = SEARCH_OF_PAIR;
    scanProducts(PRODUCT_OF_BITS, shareOfGroup(whole, PRODUCT_QUERIES, p), parts, p, &memory);
}

TUNED_KERNEL(scanBytes, MATCH_THREADS, 3)(SEARCH_ARGUMENTS) {
    SHARED ProductMemory memory;
    const Search whole = SEARCH_OF_PAIR;
    scanProducts(PRODUCT_OF_BYTES, shareOfGroup(whole, PRODUCT_QUERIES, p), parts, p, &memory);
}

TUNED_KERNEL(scanFloats, MATCH_THREADS, 3)(SEARCH_ARGUMENTS) {
    SHARED ProductMemory memory;
    SHARED uint isWhole;
    if (threadIndex() == 0)
        isWhole = true;
    syncGroup();
    if (!areWholeHere(reduced, p))
        atomic_min(&isWhole, 0U);
    syncGroup();
    if (threadIndex() + groupX() + groupY() + groupZ() == 0)
        ((GLOBAL ReducedHeader*)reduced)->isWhole = isWhole;

    const Search whole = SEARCH_OF_PAIR;
    const Search search = inReducedForm(shareOfGroup(whole, PRODUCT_QUERIES, p), reduced, isWhole, p);
    scanProducts(isWhole ? PRODUCT_OF_BYTES : PRODUCT_OF_HALVES, search, parts, p, &memory);
}

END_SHARED_TYPES
