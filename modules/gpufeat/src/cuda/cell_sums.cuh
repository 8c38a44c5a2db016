#pragma once

// A warp sums a SIFT histogram as a matrix product: 16 cells by pixels, times pixels by directions. The
// factors are halves and the sums are floats, in a fixed order.
//
// A pixel and its mirror image have the same weights, for mirrored cells. So the product's 8 columns are 4
// pairs of opposite directions, each for both pixels. One product of signed shares and one of their
// magnitudes tell the opposite directions apart.

#include "cuda/mirrored_gradients.cuh"

namespace cv::gpufeat::impl {

DEVICE int laneIndex() { return threadIndex() % 32; }

/// What each lane hands to the whole warp about its quad of pixels.
struct QuadExchange {
    uint4 shares[4][32 + 4]; // the padding puts neighbouring pixels on different banks
    uint places[4][8];       // cells across and down of the quad's middle, by lane % 4 and lane / 4
};

/// Lane 4g + t weighs pixels for cells g and g + 8, and gets their sums for directions t and t + 4.
class CellSums {
public:
    DEVICE explicit CellSums(const DescriptorWindow& window) {
        const float across = static_cast<float>(laneIndex() / 4 % 4) - 1.5f;
        const float down = static_cast<float>(laneIndex() / 16) - 1.5f;
        UNROLL
        for (int pair = 0; pair < 2; ++pair) {
            const auto offsets = [&](float slope, float centre) {
                const half2 both = __floats2half2_rn(fma(2 * pair - 1.5f, slope, -centre),
                                                     fma(2 * pair - 0.5f, slope, -centre));
                // A shuffle that changes nothing keeps the assembler from computing this again in every
                // round.
                return halvesOf(__shfl_xor_sync(~0U, bitsOf(both), 1));
            };
            toColumn_[pair] = offsets(window.cosine, across);
            toRows_[pair][0] = offsets(window.sine, down);
            toRows_[pair][1] = offsets(window.sine, down + 2);
        }
    }

    DEVICE void add(const QuadExchange& exchange) {
        const int lane = laneIndex();
        // Each lane names a row of 16 bytes. Lane 4g + t gets column g of the pixels of quads t and t + 4.
        const uint row =
            localAddress(&exchange.shares[lane / 8 % 2 * 2 + lane % 2][lane / 16 * 4 + lane % 8 / 2].x);
        UNROLL
        for (int first = 0; first < 32; first += 8) {
            uint shares[4];
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                         : "=r"(shares[0]), "=r"(shares[1]), "=r"(shares[2]), "=r"(shares[3])
                         : "r"(row + first * uint{sizeof(uint4)})
                         : "memory");
            addFourQuads(halvesOf(exchange.places[lane % 4][first / 4]), shares[0], shares[1]);
            addFourQuads(halvesOf(exchange.places[lane % 4][first / 4 + 1]), shares[2], shares[3]);
        }
    }

    /// Gives the sums up, doubled and in the descriptor's order, and starts again.
    DEVICE void flush(float* sums) {
        const int lane = laneIndex();
        const float scale = lane % 2 ? 0.5f : 1.0f; // see directionShares()
        UNROLL
        for (int part = 0; part < 2; ++part) {
            // The mirror images of cell c's pixels are in cell 15 - c.
            const auto total = [&](const float* both) {
                return both[2 * part] + __shfl_xor_sync(~0U, both[3 - 2 * part], 28);
            };
            const float sum = total(magnitudes_);
            const float difference = total(signed_);
            float* cell = sums + (8 * part + lane / 4) * 8 + lane % 4;
            cell[0] = fmax(sum + difference, 0.0f) * scale;
            cell[4] = fmax(sum - difference, 0.0f) * scale;
        }
        UNROLL
        for (int i = 0; i < 4; ++i)
            signed_[i] = magnitudes_[i] = 0;
    }

private:
    DEVICE static void multiply(float (&sums)[4], const uint (&weights)[2][2], uint first, uint second) {
#if __CUDA_ARCH__ >= 800
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
            "{%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(weights[0][0]), "r"(weights[0][1]), "r"(weights[1][0]), "r"(weights[1][1]), "r"(first),
              "r"(second));
#endif
    }

    DEVICE void addFourQuads(half2 place, uint firstPair, uint secondPair) {
        uint weights[2][2];
        UNROLL
        for (int pair = 0; pair < 2; ++pair) {
            const half2 inColumn =
                __hsub2_sat(__float2half2_rn(1), __habs2(__low2half2(place) + toColumn_[pair]));
            UNROLL
            for (int part = 0; part < 2; ++part)
                weights[pair][part] = bitsOf(
                    __hfma2_sat(inColumn, -__habs2(__high2half2(place) + toRows_[pair][part]), inColumn));
        }
        multiply(signed_, weights, firstPair, secondPair);
        multiply(magnitudes_, weights, firstPair & 0x7FFF7FFFU, secondPair & 0x7FFF7FFFU);
    }

    half2 toColumn_[2]; // what turns a quad's place into its pixels' distances from the lane's cells
    half2 toRows_[2][2];
    float signed_[4] = {};
    float magnitudes_[4] = {};
};

} // namespace cv::gpufeat::impl
