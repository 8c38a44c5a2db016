#pragma once

// A separable filter as products with a banded matrix. A warp walks down 16 columns of a staged tile, 16 rows
// at a time. The sums along the rows stay in its registers, where they are the next product's second matrix.
//
// Pixels and weights are each a high and a low fp16 part. Tensor cores do not round as floats do, but the
// high parts of the weights are multiples of 2^-13, so the products of high parts add up exactly. The mixed
// products are 2,000 times smaller, and have sums of their own.

#include "ops/sift/kernels/cuda/staged_tiles.cuh"
#include "primitives/tensor_cores/kernels/tensor_cores.cl"

#ifdef HAS_TENSOR_CORES

/// A block of either matrix. The second has two words for each half of its columns.
struct SplitBlock {
    uint4 high;
    uint4 low;
};

/// A TensorFilter in a warp's registers.
struct WarpFilter {
    SplitBlock weights[TENSOR_MOST_BLOCKS];
    int blocks;
    int duties;
    float excess;

    DEVICE explicit WarpFilter(const TensorFilter& filter)
        : blocks(filter.blocks), duties(filter.duties), excess(filter.excess) {
        UNROLL
        for (int i = 0; i < TENSOR_MOST_BLOCKS; ++i)
            weights[i] = {*reinterpret_cast<const uint4*>(filter.weights[i][0][threadIndex() % 32]),
                          *reinterpret_cast<const uint4*>(filter.weights[i][1][threadIndex() % 32])};
    }
};

/// A lane's part of a product, as [half of the second matrix][row][column]. The host orders the weights' rows
/// so that lane 4g + t has rows 2g and 2g + 1.
struct BlockSums {
    uint words[2][2][2];

    DEVICE explicit BlockSums(float start) {
        UNROLL
        for (int i = 0; i < 8; ++i)
            words[i / 4][i / 2 % 2][i % 2] = as_uint(start);
    }
    DEVICE void add(uint4 weights, uint4 pixels) {
        multiplyFragments(PRODUCT_OF_FP16, words[0][0], words[0][1], weights, pixels.x, pixels.y);
        multiplyFragments(PRODUCT_OF_FP16, words[1][0], words[1][1], weights, pixels.z, pixels.w);
    }
    DEVICE float at(int half, int row, int column) const { return as_float(words[half][row][column]); }
};

DEVICE uint4 loadTransposedFragments(uint address) {
    uint4 words;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(address));
    return words;
}

/// In bytes, for even distances.
template <class Staged>
DEVICE int stagedOffset(int x, int y) {
    return Staged::isImage ? 4 * stagedPitch * y + 2 * x : 4 * stagedPitch * x + 2 * y;
}

/// The address of what the lane loads of the block that starts at (x, y) in the tile.
template <class Staged>
DEVICE uint blockAddress(const Staged& staged, int x, int y) {
    const int lane = threadIndex() % 32;
    x += TENSOR_HALO + lane / 8 % 2 * 8 + (Staged::isImage ? 0 : lane % 8);
    y += TENSOR_HALO + lane / 16 * 8 + (Staged::isImage ? lane % 8 : 0);
    return ptxAddress(&staged.high) + stagedOffset<Staged>(x, y);
}

/// Filters 16 rows along x. One half of the result has the even columns, and the other the odd ones.
template <class Staged, int blocks>
DEVICE SplitBlock sumBlockRows(const SplitBlock* weights, uint address) {
    BlockSums large(Staged::isImage ? 128.0f : 0.0f);
    BlockSums small(0.0f);
    UNROLL
    for (int i = 0; i < blocks; ++i, address += stagedOffset<Staged>(TENSOR_BLOCK, 0)) {
        const uint4 pixels = Staged::isImage ? loadFragments(address) : loadTransposedFragments(address);
        small.add(weights[i].low, pixels);
        large.add(weights[i].high, pixels);
        if constexpr (!Staged::isImage)
            small.add(weights[i].high, loadTransposedFragments(address + sizeof(StagedLines)));
    }
    SplitPair pairs[4];
    UNROLL
    for (int i = 0; i < 4; ++i)
        pairs[i] = split(large.at(i % 2, i / 2, 0) + small.at(i % 2, i / 2, 0),
                         large.at(i % 2, i / 2, 1) + small.at(i % 2, i / 2, 1));
    return {{pairs[0].high, pairs[1].high, pairs[2].high, pairs[3].high},
            {pairs[0].low, pairs[1].low, pairs[2].low, pairs[3].low}};
}

template <class Staged, int length, int blocks, class Use>
DEVICE void blurStripWith(const WarpFilter& filter, uint address, Use use) {
    constexpr int reach = (blocks - 1) * TENSOR_BLOCK / 2;
    SplitBlock rowSums[length + blocks - 1];
    const auto sumRows = [&](int block) {
        rowSums[block] = sumBlockRows<Staged, blocks>(
            filter.weights, address + stagedOffset<Staged>(-reach, block * TENSOR_BLOCK - reach));
    };
    UNROLL
    for (int block = 0; block < blocks - 1; ++block)
        sumRows(block);
    UNROLL
    for (int block = 0; block < length; ++block) {
        sumRows(block + blocks - 1);
        BlockSums large(0.0f);
        BlockSums small(0.0f);
        UNROLL
        for (int i = 0; i < blocks; ++i) {
            small.add(filter.weights[i].low, rowSums[block + i].high);
            large.add(filter.weights[i].high, rowSums[block + i].high);
            small.add(filter.weights[i].high, rowSums[block + i].low);
        }
        const auto pixel = [&](int x, int y) {
            const float most = large.at(x % 2, y, x / 2);
            return most + fma(most, filter.excess, small.at(x % 2, y, x / 2));
        };
        const auto row = [&](int y) { return float4{pixel(0, y), pixel(1, y), pixel(2, y), pixel(3, y)}; };
        use(block, row(0), row(1));
    }
}

/// Blurs `length` blocks, from the one at that blockAddress() down.
/// @param use Takes each block's number and the lane's pixels. Lane 4g + t has columns 4t to 4t + 3 of two
/// rows.
template <class Staged, int length, class Use>
DEVICE void blurStrip(const WarpFilter& filter, uint address, Use use) {
    static_assert(TENSOR_FEWEST_BLOCKS == 2 && TENSOR_MOST_BLOCKS == 4);
    if (filter.blocks == 2)
        blurStripWith<Staged, length, 2>(filter, address, use);
    else if (filter.blocks == 3)
        blurStripWith<Staged, length, 3>(filter, address, use);
    else
        blurStripWith<Staged, length, 4>(filter, address, use);
}

#endif
