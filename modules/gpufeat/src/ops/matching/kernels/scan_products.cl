// The scan on tensor cores, for rows of any length.

#include "ops/matching/kernels/product_keys.cl"
#include "ops/matching/kernels/tile_products.cl"

enum { PRODUCT_ROUND_ROWS = SPLIT_PARTS << PLACE_BITS };

/// What a row adds to its pairs' keys.
typedef union {
    uint norm; // of bits or bytes; a train row's is shifted above its place
    RowTerms ofFp16;
} KeyTerms;

typedef struct {
    uint4 chunks[(PRODUCT_QUERIES + TRAIN_TILE) * CHUNK_STEP]; // the queries, then the train rows
    KeyTerms terms[PRODUCT_QUERIES + TRAIN_TILE];
} ProductMemory;

DEVICE int keyOf(bool isBound, uint sum, KeyTerms query, KeyTerms train, int place) {
    // A query's own norm is added later. The product may wrap, but the key fits.
    return isBound ? keyOfBound(as_float(sum), query.ofFp16, train.ofFp16, place)
                   : train.norm - sum * (2U << PLACE_BITS);
}

DEVICE Rank rankOfKey(int product, int key, KeyTerms query, int firstRow, ScanParams p) {
    const float value = product == PRODUCT_OF_FP16
                            ? as_float(boundOfKey(key))
                            : valueOfSum(METRIC_BITS, p.finish, (key >> PLACE_BITS) + query.norm);
    return key < NO_KEY ? rankOf(value, firstRow + rowAtPlace(key & PLACE_MASK)) : NO_RANK;
}

/// A thread looks after the terms of the row with its index in local memory. Returns the norm so far.
DEVICE uint updateTerms(int product, uint norm, RowSets sets, int tile, int quads,
                        LOCAL ProductMemory* memory) {
    const int row = threadIndex() - PRODUCT_QUERIES;
    if (quads == 0 || row >= TRAIN_TILE || (row < 0 && tile != sets.train.begin))
        return 0;
    if (product == PRODUCT_OF_FP16) {
        memory->terms[threadIndex()].ofFp16 = row < 0
                                                  ? termsOfRow(sets.query, sets.query.begin + threadIndex())
                                                  : termsOfRow(sets.train, tile + row);
        return 0;
    }
    LOCAL const uint4* own = memory->chunks + threadIndex() * CHUNK_STEP;
    UNROLL_BY(1)
    for (int quad = 0; quad < quads; quad += STEP_QUADS)
        norm = addDotOfQuads(product, addDotOfQuads(product, norm, own[quad], own[quad]), own[quad + 1],
                             own[quad + 1]);
    const uint inRound = (uint)(tile + row - sets.train.begin) % PRODUCT_ROUND_ROWS;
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
    if (product == PRODUCT_OF_FP16 && allowsAll)
        rankPairs(true, sums, ~0U, own, firstPlace, terms, keys);
    else if (product == PRODUCT_OF_FP16 && allowed)
        rankPairs(true, sums, allowed, own, firstPlace, terms, keys);
    else if (allowsAll)
        rankPairs(false, sums, ~0U, own, firstPlace, terms, keys);
    else if (allowed)
        rankPairs(false, sums, allowed, own, firstPlace, terms, keys);
}

/// The eight subgroups form a 4 x 2 grid. Each takes a quarter of the queries and half of the train rows.
DEVICE ThreadPairs pairsOfThread(int firstQuery, int firstTrain) {
    const ThreadPairs own = {firstQuery + threadIndex() / 64 * SUBGROUP_QUERIES + threadIndex() % 32 / 4, 8,
                             firstTrain + threadIndex() / 32 % 2 * 8 + threadIndex() % 4 * 2, 1, LANE_PLACES};
    return own;
}

DEVICE void scanTile(int product, RowSets sets, int tile, ScanParams p, LOCAL ProductMemory* memory,
                     TwoKeys* keys) {
    const int subgroupQuery = threadIndex() / 64 * SUBGROUP_QUERIES;
    const bool hasQueries = sets.query.begin + subgroupQuery < sets.query.end;
    const int rowQuads = tile < sets.train.end ? sets.quads : 0;
    const bool allowsAll = hasQueries && !isRestricted(sets) && tile + TRAIN_TILE <= sets.train.end;
    const uint allowed = allowsAll || !hasQueries || rowQuads == 0
                             ? 0
                             : allowedPairs(sets, pairsOfThread(sets.query.begin, tile), p);
    LOCAL uint4* trains = memory->chunks + PRODUCT_QUERIES * CHUNK_STEP;
    ProductSums sums = {{{0}}};
    uint norm = 0;
    int firstQuad = 0;
    do {
        if (rowQuads > CHUNK_QUADS || tile == sets.train.begin)
            loadChunk(memory->chunks, PRODUCT_QUERIES, sets.query, sets.query.begin, firstQuad, rowQuads);
        loadChunk(trains, TRAIN_TILE, sets.train, tile, firstQuad, rowQuads);
        syncGroup();
        const int quads = min(rowQuads - firstQuad, (int)CHUNK_QUADS);
        norm = updateTerms(product, norm, sets, tile, quads, memory);
        UNROLL_BY(1)
        for (int quad = 0; hasQueries && quad < quads; quad += STEP_QUADS)
            addProducts(product, &sums, memory->chunks + subgroupQuery * CHUNK_STEP + quad,
                        trains + threadIndex() / 32 % 2 * 8 * CHUNK_STEP + quad);
        syncGroup();
        firstQuad += CHUNK_QUADS;
    } while (firstQuad < rowQuads);
    rankTile(product, &sums, allowsAll, allowed, pairsOfThread(0, 0),
             (uint)(tile - sets.train.begin) % PRODUCT_ROUND_ROWS / SPLIT_PARTS, memory->terms, keys);
}

/// The loop runs once even for a split without rows, whose parts must still be written.
DEVICE void scanProducts(int product, RowSets sets, GLOBAL TwoNearest* parts, ScanParams p,
                         LOCAL ProductMemory* memory) {
    const ThreadPairs own = pairsOfThread(0, 0);
    int tile = sets.train.begin;
    do {
        const int round = tile;
        TwoKeys keys[THREAD_QUERIES] = {noKeys(), noKeys(), noKeys(), noKeys()};
        do {
            scanTile(product, sets, tile, p, memory, keys);
            tile += TRAIN_TILE;
        } while (tile < min(round + PRODUCT_ROUND_ROWS, sets.train.end));
        UNROLL
        for (int i = 0; i < THREAD_QUERIES; ++i) {
            const int query = sets.query.begin + queryOf(own, i);
            if (query >= sets.query.end)
                continue;
            const KeyTerms terms = memory->terms[queryOf(own, i)];
            const TwoNearest ofRound = {rankOfKey(product, keys[i].first, terms, round + own.firstTrain, p),
                                        rankOfKey(product, keys[i].second, terms, round + own.firstTrain, p)};
            const TwoNearest finished = finishedPart(ofRound, p);
            GLOBAL TwoNearest* part = partsOfSplit(parts, query, p) + own.firstTrain / 2;
            *part = round == sets.train.begin ? finished : nearestOfBoth(*part, finished);
        }
    } while (tile < sets.train.end);
}

#define WHOLE_PRODUCT_KERNEL(name, product, resident)                                                        \
    TUNED_KERNEL(name, MATCH_THREADS, resident)(SCAN_ARGUMENTS) {                                            \
        SHARED ProductMemory memory;                                                                         \
        const RowSets whole = SETS_OF_PAIR;                                                                  \
        scanProducts(product, shareOfGroup(whole, PRODUCT_QUERIES, p), parts, p, &memory);                   \
    }

WHOLE_PRODUCT_KERNEL(scanBits, PRODUCT_OF_BITS, 3)
WHOLE_PRODUCT_KERNEL(scanBitsAsBytes, PRODUCT_OF_BITS_AS_BYTES, 2)
WHOLE_PRODUCT_KERNEL(scanBytes, PRODUCT_OF_BYTES, 3)

TUNED_KERNEL(scanFloats, MATCH_THREADS, 3)(SCAN_ARGUMENTS) {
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

    const RowSets whole = SETS_OF_PAIR;
    const RowSets sets = inReducedForm(shareOfGroup(whole, PRODUCT_QUERIES, p), reduced, isWhole, p);
    scanProducts(isWhole ? PRODUCT_OF_BYTES : PRODUCT_OF_FP16, sets, parts, p, &memory);
}
