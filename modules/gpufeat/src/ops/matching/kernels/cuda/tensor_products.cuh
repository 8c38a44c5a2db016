#pragma once

// How tensor cores compare 16 queries with 8 train rows of bits, bytes or fp16. See tensor_cores.cl for
// which lane holds what.

#include "ops/matching/kernels/product_keys.cl"
#include "primitives/tensor_cores/kernels/tensor_cores.cl"

DEVICE int laneInRow() { return threadIndex() % 4; }
DEVICE int rowOfLane() { return threadIndex() % 32 / 4; }

DEVICE uint sumOverRow(uint value) {
    value += __shfl_xor_sync(~0U, value, 1);
    return value + __shfl_xor_sync(~0U, value, 2);
}

/// A lane's quarter of a row. Which quarter does not matter to a dot product, so loads are as wide as can be.
template <int steps>
struct Fragment {
    uint words[2 * steps];

    DEVICE static Fragment of(const RowRange& range, int row) {
        const uint4* quads = quadsOfRow(range, row);
        Fragment fragment;
        if constexpr (steps == 1) {
            const uint2 two = reinterpret_cast<const uint2*>(quads)[laneInRow()];
            fragment = {{two.x, two.y}};
        } else {
            UNROLL
            for (int i = 0; i < steps / 2; ++i) {
                const uint4 quad = quads[4 * i + laneInRow()];
                fragment.words[4 * i] = quad.x;
                fragment.words[4 * i + 1] = quad.y;
                fragment.words[4 * i + 2] = quad.z;
                fragment.words[4 * i + 3] = quad.w;
            }
        }
        return fragment;
    }
};

template <int product>
DEVICE void multiplyRows(uint (&sums)[4], const uint* upper, const uint* lower, const uint* train) {
    multiplyFragments(product, sums, sums + 2, {upper[0], lower[0], upper[1], lower[1]}, train[0], train[1]);
}

/// Exact, for bits or bytes.
template <int metric, int rowBytes, bool takesBitsAsBytes = false>
struct WholeProduct {
    static constexpr int steps = rowBytes / 32;
    static constexpr bool isExact = true;
    static constexpr int kind = metric != METRIC_BITS ? PRODUCT_OF_BYTES
                                : takesBitsAsBytes    ? PRODUCT_OF_BITS_AS_BYTES
                                                      : PRODUCT_OF_BITS;
    using QueryTerm = int;
    struct Loaded {
        Fragment<steps> fragment;
    };
    struct TrainTerm {
        int factor;
        int offset;
    };

    RowRange query;
    RowRange train;

    DEVICE static int squaredLength(const Fragment<steps>& fragment) {
        uint sum = 0;
        for (const uint word : fragment.words)
            sum = metric == METRIC_BITS ? sum + popcount(word) : addDotOfBytes(word, word, sum);
        return sumOverRow(sum);
    }

    /// Without tensor cores, for a pair of rows in each four lanes.
    DEVICE uint exactSum(int queryRow, int trainRow) const {
        const auto a = Fragment<steps>::of(query, queryRow);
        const auto b = Fragment<steps>::of(train, trainRow);
        uint sum = 0;
        UNROLL
        for (int i = 0; i < 2 * steps; ++i)
            sum = addWord(metric, sum, a.words[i], b.words[i]);
        return sumOverRow(sum);
    }

    DEVICE QueryTerm queryTerm(const Fragment<steps>& fragment, int /*row*/) const {
        return squaredLength(fragment);
    }

    DEVICE Loaded load(int firstRow) const { return {Fragment<steps>::of(train, firstRow + rowOfLane())}; }

    DEVICE void trainTerms(const Loaded& loaded, int row, int place, TrainTerm (&terms)[2]) const {
        uint lengths[4] = {};
        if constexpr (kind == PRODUCT_OF_BITS) {
            // A product with all ones counts the bits, and leaves the counts in the lanes that need them.
            const uint ones[2] = {~0U, ~0U};
            UNROLL
            for (int step = 0; step < steps; ++step)
                multiplyRows<kind>(lengths, ones, ones, loaded.fragment.words + 2 * step);
        } else {
            const int length = squaredLength(loaded.fragment);
            lengths[0] = __shfl_sync(~0U, length, 8 * laneInRow());
            lengths[1] = __shfl_sync(~0U, length, 8 * laneInRow() + 4);
        }
        UNROLL
        for (int i = 0; i < 2; ++i)
            terms[i] = row + i < train.end ? TrainTerm{-(2 << PLACE_BITS),
                                                       static_cast<int>(lengths[i] << PLACE_BITS) + place + i}
                                           : TrainTerm{0, NO_KEY};
    }

    /// The product may wrap; the key fits for up to 256 bytes.
    DEVICE static int keyOf(uint sum, QueryTerm /*query*/, TrainTerm train) {
        return sum * train.factor + train.offset;
    }

    DEVICE static uint valueOf(int key, QueryTerm query) { return (key >> PLACE_BITS) + query; }
};

/// A lower bound on the squared distance of floats, from their fp16 form.
template <int length>
struct Fp16Product {
    static constexpr int steps = length / 16;
    static constexpr bool isExact = false;
    static constexpr int kind = PRODUCT_OF_FP16;
    using QueryTerm = RowTerms;
    struct Loaded {
        Fragment<steps> fragment;
        RowTerms terms[2];
    };
    struct TrainTerm {
        RowTerms row;
        int place;
    };

    RowRange query;
    RowRange train;

    DEVICE QueryTerm queryTerm(const Fragment<steps>& /*fragment*/, int row) const {
        return termsOfRow(query, row);
    }

    DEVICE Loaded load(int firstRow) const {
        const int row = firstRow + 2 * laneInRow();
        return {Fragment<steps>::of(train, firstRow + rowOfLane()),
                {termsOfRow(train, row), termsOfRow(train, row + 1)}};
    }

    DEVICE void trainTerms(const Loaded& loaded, int row, int place, TrainTerm (&terms)[2]) const {
        // Arithmetic on a NaN gives 0x7FFFFFFF, which is no key.
        UNROLL
        for (int i = 0; i < 2; ++i)
            terms[i] = {
                {row + i < train.end ? loaded.terms[i].lowNorm : as_float(0x7FFFFFFF), loaded.terms[i].scale},
                place + i};
    }

    DEVICE static int keyOf(uint sum, QueryTerm query, TrainTerm train) {
        return keyOfBound(as_float(sum), query, train.row, train.place);
    }

    DEVICE static uint valueOf(int key, QueryTerm /*query*/) { return boundOfKey(key); }
};
