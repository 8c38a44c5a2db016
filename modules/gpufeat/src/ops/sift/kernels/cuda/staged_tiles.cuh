#pragma once

// Brings a tile into local memory as fp16 numbers for tensor cores, with its halo, mirrored at the level's
// edges. A lane has the same four pixels of each of its warp's lines.

#include "ops/sift/kernels/sources.cl"
#include "ops/sift/kernels/tensor_blur.h"

constexpr int stagedSide = TENSOR_TILE_SIDE + 2 * TENSOR_HALO;
constexpr int stagedPitch = stagedSide / 2 + 4; // in words; it keeps 8 lines on different banks

struct StagedLines {
    uint words[stagedSide][stagedPitch];

    DEVICE void store(int line, uint first, uint second) {
        *reinterpret_cast<uint2*>(&words[line][threadIndex() % 32 * 2]) = {first, second};
    }
};

/// Fills the lines within a halo of the level's edges. Those further out reach no pixel of the level.
/// @param first The place in the level of the first staged line.
template <int threads>
DEVICE void mirrorLines(int first, int length, StagedLines& lines) {
    const int quad = threadIndex() % 16;
    UNROLL_BY(1)
    for (int i = threadIndex() / 16; i < 2 * TENSOR_HALO && quad < stagedSide / 8; i += threads / 16) {
        const int line = i < TENSOR_HALO ? i - TENSOR_HALO : length + i - TENSOR_HALO;
        if (line >= first && line < first + stagedSide)
            reinterpret_cast<uint4*>(lines.words[line - first])[quad] =
                reinterpret_cast<uint4*>(lines.words[mirrored(line, 0, length) - first])[quad];
    }
}

/// Two floats, each as the sum of two fp16 numbers, which holds all but its last bit.
struct SplitPair {
    uint high;
    uint low;
};

DEVICE SplitPair split(float first, float second) {
    SplitPair pair;
    asm("{ .reg .f16 a, b; .reg .f32 x, y;"
        "cvt.rn.f16x2.f32 %0, %3, %2; mov.b32 {a, b}, %0; cvt.f32.f16 x, a; cvt.f32.f16 y, b;"
        "sub.rn.f32 x, %2, x; sub.rn.f32 y, %3, y; cvt.rn.f16x2.f32 %1, y, x; }"
        : "=&r"(pair.high), "=r"(pair.low)
        : "f"(first), "f"(second));
    return pair;
}

/// From an octave's source. Its lines are columns.
struct StagedSource {
    static constexpr bool isImage = false;
    StagedLines high;
    StagedLines low;

    /// (left, top) is the first staged pixel. It ends with a barrier.
    template <int threads>
    DEVICE void load(const float* source, int width, int height, int left, int top) {
        constexpr int lines = stagedSide / (threads / 32);
        const int firstLine = threadIndex() / 32 * lines;
        const int y = top + threadIndex() % 32 * 4;
        const auto column = [&](int i) {
            return static_cast<uint>(clamp(left + firstLine + i, 0, width - 1) * SOURCE_BAND);
        };
        if (threadIndex() % 32 < stagedSide / 4) {
            float4 quads[lines];
            if (y >= 0 && y + 4 <= height) {
                const float* rows = opaqueGlobal(source + sourceRow(y, width));
                UNROLL
                for (int i = 0; i < lines; ++i)
                    quads[i] = *reinterpret_cast<const float4*>(rows + column(i));
            } else {
                const float* rows[4];
                UNROLL
                for (int k = 0; k < 4; ++k)
                    rows[k] = opaqueGlobal(source + sourceRow(mirrored(y + k, 0, height), width));
                UNROLL
                for (int i = 0; i < lines; ++i)
                    quads[i] = {rows[0][column(i)], rows[1][column(i)], rows[2][column(i)],
                                rows[3][column(i)]};
            }
            UNROLL
            for (int i = 0; i < lines; ++i) {
                const SplitPair upper = split(quads[i].x, quads[i].y);
                const SplitPair lower = split(quads[i].z, quads[i].w);
                high.store(firstLine + i, upper.high, lower.high);
                low.store(firstLine + i, upper.low, lower.low);
            }
        }
        syncGroup();
        if (left < 0 || left + stagedSide > width) {
            mirrorLines<threads>(left, width, high);
            mirrorLines<threads>(left, width, low);
            syncGroup();
        }
    }
};

DEVICE uint fmaFp16(uint a, uint b, uint c) {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

/// Four pixels of each row of the level, which draw on four neighbouring bytes of the image's row.
class ImageQuad {
public:
    DEVICE ImageQuad(int x, int imageWidth, int shift, int isCentred) {
        Between places[4];
        int first = imageWidth;
        UNROLL
        for (int i = 0; i < 4; ++i) {
            places[i] =
                betweenAt((4 * mirrored(x + i, 0, imageWidth << shift) >> shift) - isCentred, 2, imageWidth);
            first = min(first, places[i].first);
        }
        UNROLL
        for (int i = 0; i < 4; ++i)
            quarters_[i] = (4 + 255 * static_cast<uint>(4 * places[i].share))
                           << 8 * (places[i].first - first);
        words_[0] = first / 4;
        words_[1] = min(first / 4 + 1, (imageWidth - 1) / 4);
        skipped_ = first % 4;
    }

    DEVICE uint bytesIn(const uchar* row) const {
        const auto* words = reinterpret_cast<const uint*>(row);
        return bytesAcross(words[words_[0]], words[words_[1]], skipped_);
    }

    /// Two of the pixels, less 128.
    DEVICE uint pairOf(uint bytes, int pair) const {
        // A number of quarters in the last bits of 256 is that much more. Then 384 is taken away.
        const uint second = addDotOfBytes(bytes, quarters_[2 * pair + 1], 0x5C00) << 16 | 0x5C00;
        return fmaFp16(addDotOfBytes(bytes, quarters_[2 * pair], second), 0x3C003C00, 0xDE00DE00);
    }

private:
    uint quarters_[4]; // of each byte in each pixel
    uint words_[2];
    int skipped_;
};

/// From the image, perhaps doubled in size. Its lines are rows. The pixels are sixteenths, so with 128 taken
/// away each is exactly one fp16 number.
struct StagedImage {
    static constexpr bool isImage = true;
    StagedLines high;

    /// (left, top) is the first staged pixel of the level, which is 2^shift times as large. It ends with a
    /// barrier.
    template <int threads>
    DEVICE void load(const uchar* image, Level size, int shift, int isCentred, int left, int top) {
        constexpr int lines = stagedSide / (threads / 32);
        const int firstLine = threadIndex() / 32 * lines;
        const ImageQuad quad(left + threadIndex() % 32 * 4, size.width, shift, isCentred);
        const auto bytesOf = [&](int y) {
            return quad.bytesIn(image + static_cast<uint>(clamp(y, 0, size.height - 1) * size.pitch));
        };
        const bool hasQuad = threadIndex() % 32 < stagedSide / 4;
        uint bytes[lines];
        if (hasQuad && shift == 0) {
            UNROLL
            for (int i = 0; i < lines; ++i)
                bytes[i] = bytesOf(top + firstLine + i);
            UNROLL
            for (int i = 0; i < lines; ++i)
                high.store(firstLine + i, quad.pairOf(bytes[i], 0), quad.pairOf(bytes[i], 1));
        } else if (hasQuad) {
            UNROLL
            for (int i = 0; i < lines / 2 + 2; ++i)
                bytes[i] = bytesOf((top + firstLine) / 2 - 1 + i);
            // The lower row's shares: 1/4 and 3/4, or 1/2 and 1.
            const uint oddShare = isCentred ? 0x34003400 : 0x38003800;
            const uint evenShare = isCentred ? 0x3A003A00 : 0x3C003C00;
            UNROLL
            for (int i = 0; i <= lines / 2; ++i) {
                uint odd[2];
                uint even[2];
                UNROLL
                for (int pair = 0; pair < 2; ++pair) {
                    const uint upper = quad.pairOf(bytes[i], pair);
                    const uint rise = fmaFp16(upper, 0xBC00BC00, quad.pairOf(bytes[i + 1], pair));
                    odd[pair] = fmaFp16(rise, oddShare, upper);
                    even[pair] = fmaFp16(rise, evenShare, upper);
                }
                if (i > 0)
                    high.store(firstLine + 2 * i - 1, odd[0], odd[1]);
                if (i < lines / 2)
                    high.store(firstLine + 2 * i, even[0], even[1]);
            }
        }
        syncGroup();
        if (top < 0 || top + stagedSide > size.height << shift) {
            mirrorLines<threads>(top, size.height << shift, high);
            syncGroup();
        }
    }
};
