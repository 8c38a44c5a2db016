#pragma once

// Every warp holds all of a group's queries in registers and streams an eighth of the train rows past them.
// That divides a query's train rows into 32 parts: part p has rows 2p and 2p + 1 of each TRAIN_TILE.

#include "ops/matching/kernels/cuda/tensor_products.cuh"

enum {
    PARTS = 32,
    PART_SLOTS = PARTS + 4,                      // spreads a warp's queries over the memory banks
    ROUND_ROWS = TRAIN_TILE << (PLACE_BITS - 1), // the train rows that a key's place can tell apart
};

/// The train row at that place among a part's rows.
DEVICE int rowOfPart(int firstRow, int part, int place) {
    return firstRow + place / 2 * TRAIN_TILE + 2 * part + place % 2;
}

/// Tiles that are loaded while as many are multiplied, to hide the L2 cache's latency. Long rows leave
/// registers for fewer.
template <class Product>
constexpr int tilesAhead = !Product::isExact    ? 1
                           : Product::steps > 4 ? 2
                                                : 4;

DEVICE TwoKeys withKey(TwoKeys keys, int key) {
    return {min(keys.first, key), min(keys.second, max(keys.first, key))};
}

/// Leaves the two lowest values of each query and part, as ranks, in `parts`. For an exact product, a part's
/// rows in each `tilesAhead` tiles form a run, and only a run's lowest competes: that saves most comparisons.
template <int queries, class Product>
DEVICE void scanTrainRows(const Product& product, TwoNearest* parts) {
    constexpr int steps = Product::steps;
    constexpr int laneQueries = queries / 8;
    constexpr int depth = tilesAhead<Product>;
    const int warpRow = threadIndex() / 32 * 8;
    const int part = threadIndex() / 32 * 4 + laneInRow();
    const RowRange& train = product.train;
    TwoNearest* ownParts = parts + rowOfLane() * PART_SLOTS + part;
    UNROLL
    for (int q = 0; q < laneQueries; ++q)
        ownParts[8 * q * PART_SLOTS] = noNeighbours();
    if (train.begin >= train.end)
        return;

    Fragment<steps> fragments[laneQueries];
    UNROLL
    for (int q = 0; q < laneQueries; ++q)
        fragments[q] = Fragment<steps>::of(product.query, product.query.begin + 8 * q + rowOfLane());
    typename Product::Loaded ahead[depth];
    UNROLL
    for (int d = 0; d < depth; ++d)
        ahead[d] = product.load(train.begin + d * TRAIN_TILE + warpRow);
    typename Product::QueryTerm queryTerms[laneQueries];
    UNROLL
    for (int q = 0; q < laneQueries; ++q)
        queryTerms[q] = product.queryTerm(fragments[q], product.query.begin + 8 * q + rowOfLane());

    for (int round = train.begin; round < train.end; round += ROUND_ROWS) {
        const int tiles = (min(train.end - round, int{ROUND_ROWS}) + TRAIN_TILE - 1) / TRAIN_TILE;
        TwoKeys keys[laneQueries];
        UNROLL
        for (TwoKeys& two : keys)
            two = noKeys();
        UNROLL_BY(1)
        for (int tile = 0; tile < tiles; tile += depth) {
            typename Product::Loaded loaded[depth];
            UNROLL
            for (int d = 0; d < depth; ++d) {
                loaded[d] = ahead[d];
                ahead[d] = product.load(round + (tile + depth + d) * TRAIN_TILE + warpRow);
            }
            int lowestOfRun[laneQueries];
            UNROLL
            for (int d = 0; d < depth; ++d) {
                const int firstRow = round + (tile + d) * TRAIN_TILE + warpRow;
                typename Product::TrainTerm trainTerms[2];
                product.trainTerms(loaded[d], firstRow + 2 * laneInRow(), 2 * (tile + d), trainTerms);
                uint sums[laneQueries / 2][4] = {};
                UNROLL
                for (int word = 0; word < 2 * steps; word += 2) {
                    UNROLL
                    for (int q = 0; q < laneQueries; q += 2)
                        multiplyRows<Product::kind>(sums[q / 2], fragments[q].words + word,
                                                    fragments[q + 1].words + word,
                                                    loaded[d].fragment.words + word);
                }

                UNROLL
                for (int q = 0; q < laneQueries; ++q) {
                    const int a = Product::keyOf(sums[q / 2][q % 2 * 2], queryTerms[q], trainTerms[0]);
                    const int b = Product::keyOf(sums[q / 2][q % 2 * 2 + 1], queryTerms[q], trainTerms[1]);
                    if constexpr (Product::isExact) {
                        lowestOfRun[q] = d == 0 ? min(a, b) : __vimin3_s32(lowestOfRun[q], a, b);
                        if (d == depth - 1)
                            keys[q] = withKey(keys[q], lowestOfRun[q]);
                    } else {
                        keys[q] = withKeys(keys[q], a, b);
                    }
                }
            }
        }
        UNROLL
        for (int q = 0; q < laneQueries; ++q) {
            const auto rankOfKey = [&](int key) {
                return key < NO_KEY ? rankOfBits(Product::valueOf(key, queryTerms[q]),
                                                 rowOfPart(round, part, key & PLACE_MASK))
                                    : NO_RANK;
            };
            TwoNearest& slot = ownParts[8 * q * PART_SLOTS];
            slot = nearestOfBoth(slot, {rankOfKey(keys[q].first), rankOfKey(keys[q].second)});
        }
    }
}
