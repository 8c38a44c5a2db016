#pragma once

// One pixel of cv::remap as OpenCV 4 has it: positions in 32nds of a pixel, and the same weights.
// `depth` and `count`, the taps along each axis, are constants in each kernel.

#include "primitives/image/kernels/source_samples.cl"
#include "primitives/numbers/kernels/rounding.cl"
#include "primitives/resampling/kernels/border.cl"

// A loop over the first `count` of 4. A compiler may unroll it before it knows `count`, and then does so
// badly.
#define FOR_FIRST(count, i)                                                                                  \
    UNROLL                                                                                                   \
    for (int i = 0; i < 4; ++i)                                                                              \
        if (i < (count))

DEVICE int sampleBytes(int depth) { return depth == SAMPLE_8U ? 1 : depth == SAMPLE_32F ? 4 : 2; }

/// The pixels that count along one axis. Their weights add up to weightSum().
typedef struct {
    int index[4];
    int weight[4];
} Taps;

DEVICE int weightSum(int count) { return count == 4 ? 1 << 17 : 32; }

/// NaN and what is too far for an int become a far position.
DEVICE int roundedPosition(float position) {
    return convert_int_rte(fmin(fmax(position, -0x1p29f), 0x1p29f));
}

DEVICE bool isNearestInside(float x, float y, int width, int height) {
    return (uint)roundedPosition(x) < (uint)width && (uint)roundedPosition(y) < (uint)height;
}

/// Positions are counted in whole pixels for one tap, and otherwise in 32nds.
DEVICE int stepsPerPixel(int count) { return count == 1 ? 1 : 32; }

/// The quick way to a position in steps. It is right if it is from 0 to below 2^22, and only then in that
/// range.
DEVICE uint quickSteps(float position, int count) {
    return as_uint(fma(position, (float)stepsPerPixel(count), ROUNDING_BIAS)) - ROUNDING_BITS;
}

DEVICE Taps tapsAround(int fixed, int count) {
    const int past = fixed & 31;
    const int before = 32 - past;
    Taps taps = {{0}, {before, past}};
    FOR_FIRST (count, i)
        taps.index[i] = count == 1 ? fixed : (fixed >> 5) + i + 1 - count / 2;
    if (count == 4) {
        // Keys' kernel with a = -3/4, which is exact in 17 bits.
        taps.weight[0] = -3 * past * before * before;
        taps.weight[1] = (5 * past - 288) * past * past + weightSum(4);
        taps.weight[3] = -3 * past * before * past;
        taps.weight[2] = weightSum(4) - taps.weight[0] - taps.weight[1] - taps.weight[3];
    }
    return taps;
}

DEVICE bool areAllOutside(Taps taps, int count, int length) {
    return (uint)taps.index[count - 1] >= (uint)(length + count - 1);
}

/// A tap on the constant loses its weight and moves to the edge.
DEVICE Taps withBorder(Taps taps, int count, int length, int border) {
    FOR_FIRST (count, i) {
        const int index = borderIndex(reflectedOnce(taps.index[i], length, border), length, border);
        taps.index[i] = index < 0 ? clamp(taps.index[i], 0, length - 1) : index;
        taps.weight[i] = index < 0 ? 0 : taps.weight[i];
    }
    return taps;
}

DEVICE uint loadSampleBits(GLOBAL const uchar* pixel, int channel, int depth) {
    if (depth == SAMPLE_32F)
        return ((GLOBAL const uint*)pixel)[channel];
    return depth == SAMPLE_8U ? pixel[channel] : ((GLOBAL const ushort*)pixel)[channel];
}

DEVICE void storeSampleBits(GLOBAL uchar* pixel, int channel, int depth, uint bits) {
    if (depth == SAMPLE_32F)
        ((GLOBAL uint*)pixel)[channel] = bits;
    else if (depth == SAMPLE_8U)
        pixel[channel] = (uchar)bits;
    else
        ((GLOBAL ushort*)pixel)[channel] = (ushort)bits;
}

DEVICE uint sampleBitsOf(float value, int depth, int count) {
    if (depth == SAMPLE_32F)
        return as_uint(value);
    const int lowest = depth == SAMPLE_16S ? -32768 : 0;
    const int highest = depth == SAMPLE_8U ? 255 : lowest + 65535;
    return count == 4 ? clamp(roundSmall(value), lowest, highest) : roundSmall(value);
}

/// Each channel's bits.
typedef struct {
    uint bits[4];
} Samples;

/// Each channel of the constant border.
typedef struct {
    float values[4];
} Fill;

DEVICE float totalWeight(Taps taps, int count) {
    int total = 0;
    FOR_FIRST (count, i)
        total += taps.weight[i];
    return (float)total * (1.0f / (float)weightSum(count));
}

DEVICE Samples interpolate(GLOBAL const uchar* source, uint step, Taps across, Taps down, Fill fill,
                           int depth, int count, int channels) {
    const float unit = 1.0f / (float)weightSum(count);
    // Half of the least step of a linear sum of bytes, so that its ties round up.
    const float start = depth == SAMPLE_8U ? 0x1p-11f : 0.0f;
    float sums[4] = {start, start, start, start};
    const float ofFill = 1.0f - totalWeight(across, count) * totalWeight(down, count);
    FOR_FIRST (channels, c)
        if (ofFill != 0.0f) // The fill may be NaN.
            sums[c] = fma(ofFill, fill.values[c], start);
    Samples samples;
    FOR_FIRST (count, j) {
        GLOBAL const uchar* row = source + (Offset)(uint)down.index[j] * step;
        int whole[4] = {0, 0, 0, 0};
        float real[4] = {0.0f, 0.0f, 0.0f, 0.0f};
        FOR_FIRST (count, i) {
            GLOBAL const uchar* pixel = row + (Offset)(uint)across.index[i] * (channels * sampleBytes(depth));
            FOR_FIRST (channels, c) {
                if (count == 1)
                    samples.bits[c] = loadSampleBits(pixel, c, depth);
                else if (depth == SAMPLE_8U)
                    whole[c] += across.weight[i] * pixel[c];
                else
                    real[c] = fma((float)across.weight[i] * unit, wideSample(pixel, depth, c), real[c]);
            }
        }
        const float weight = (float)down.weight[j] * (depth == SAMPLE_8U ? unit * unit : unit);
        FOR_FIRST (channels, c)
            sums[c] = fma(weight, depth == SAMPLE_8U ? (float)whole[c] : real[c], sums[c]);
    }
    FOR_FIRST (channels, c)
        if (count > 1)
            samples.bits[c] = sampleBitsOf(sums[c], depth, count);
    return samples;
}

/// interpolate() for linear taps on bytes, in half the instructions. It may read 12 bytes from the first tap
/// on.
/// @param at Where the first tap is in the buffer.
/// @param x, y How many 32nds the position is past that tap.
DEVICE Samples interpolateWords(GLOBAL const uchar* buffer, uint at, uint step, uint x, uint y,
                                int channels) {
    Samples sums = {{512, 512, 512, 512}};
    FOR_FIRST (2, j) {
        GLOBAL const uint* words = (GLOBAL const uint*)buffer + at / 4;
        const uint low = bytesAcross(words[0], words[1], at % 4);
        const uint high = channels == 1 ? 0 : bytesAcross(words[1], words[2], at % 4);
        FOR_FIRST (channels, c) {
            const uint row =
                channels < 4
                    ? dotOfBytes(bytesAcross(low, high, c), 32 + x * ((1U << 8 * (channels % 4)) - 1))
                    : addDotOfBytes(low, (32 - x) << 8 * c, dotOfBytes(high, x << 8 * c));
            sums.bits[c] += (j == 0 ? 32 - y : y) * row;
        }
        at += step;
    }
    FOR_FIRST (channels, c)
        sums.bits[c] >>= 10;
    return sums;
}
