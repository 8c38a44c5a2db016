// cv::resize from tables of weights. A thread makes one pixel in each of a few rows.

#include "primitives/resampling/kernels/remap.cl"
#include "primitives/resampling/kernels/resize.h"

DEVICE float resizedSample(GLOBAL const uchar* row, int depth, int index) {
    return depth == SAMPLE_8U ? floatOfByte(row[index]) : wideSample(row, depth, index);
}

DEVICE void sumTaps(GLOBAL const uchar* source, GLOBAL const float* across, GLOBAL const float* down,
                    ResizeParams p, int depth, int channels, float* sums) {
    GLOBAL const uchar* row = source + p.source.offset + (Offset)(int)down[0] * p.source.step +
                              (int)across[0] * channels * sampleBytes(depth);
    FOR_FIRST (4, c)
        sums[c] = 0.0f;
    for (int j = 0; j < p.tapsDown; ++j, row += p.source.step) {
        UNROLL_BY(4)
        for (int i = 0; i < p.tapsAcross; ++i) {
            const float weight = down[1 + j] * across[1 + i];
            FOR_FIRST (channels, c) {
                const float sample = resizedSample(row, depth, i * channels + c);
                if (depth == SAMPLE_8U || weight != 0.0f) // or a NaN would spread
                    sums[c] = fma(weight, sample, sums[c]);
            }
        }
    }
}

/// @param knownTaps Along both axes, or 0 for any numbers.
DEVICE void resizeTile(GLOBAL const uchar* source, GLOBAL const float* taps, GLOBAL uchar* target,
                       ResizeParams p, int depth, int channels, int knownTaps) {
    const int turns = knownTaps > 0 ? RESIZE_TURNS : 1;
    if (knownTaps > 0)
        p.tapsAcross = p.tapsDown = knownTaps;
    const int tilesAcross = (p.width + RESIZE_TILE_COLUMNS - 1) / RESIZE_TILE_COLUMNS;
    const int x = groupX() % tilesAcross * RESIZE_TILE_COLUMNS + threadIndex() % RESIZE_TILE_COLUMNS;
    const int top = (groupX() / tilesAcross * RESIZE_TILE_ROWS + threadIndex() / RESIZE_TILE_COLUMNS) * turns;
    if (x >= p.width || top >= p.height)
        return;
    // All loads come before the first store, which could otherwise change what they read.
    float sums[RESIZE_TURNS][4];
    UNROLL
    for (int turn = 0; turn < turns; ++turn)
        sumTaps(source, taps + x * (1 + p.tapsAcross),
                taps + p.width * (1 + p.tapsAcross) + min(top + turn, p.height - 1) * (1 + p.tapsDown), p,
                depth, channels, sums[turn]);
    GLOBAL uchar* pixel = target + p.target.offset + top * p.target.step + x * channels * sampleBytes(depth);
    UNROLL
    for (int turn = 0; turn < turns; ++turn, pixel += p.target.step)
        FOR_FIRST (channels, c) {
            // INTER_LINEAR_EXACT rounds its ties up.
            const float sum = sums[turn][c];
            const uint bits = depth == SAMPLE_8U
                                  ? (uint)min((int)(sum + 0.5f), 255)
                                  : sampleBitsOf(depth == SAMPLE_32F ? sum : floor(sum + 0.5f), depth, 4);
            if (top + turn < p.height)
                storeSampleBits(pixel, c, depth, bits);
        }
}

#define RESIZE_KERNEL(name, depth, channels, knownTaps)                                                      \
    KERNEL(name, RESIZE_THREADS)(GLOBAL const uchar* source, GLOBAL const float* taps, GLOBAL uchar* target, \
                                 ResizeParams p) {                                                           \
        resizeTile(source, taps, target, p, depth, channels, knownTaps);                                     \
    }

RESIZE_KERNEL(resizeImage, p.source.sampleType, p.source.channels, 0)
RESIZE_KERNEL(resizeGreyBytes, SAMPLE_8U, 1, 0)
RESIZE_KERNEL(resizeBgrBytes, SAMPLE_8U, 3, 0)
RESIZE_KERNEL(resizeBytesNearest, SAMPLE_8U, p.source.channels, 1)
RESIZE_KERNEL(resizeGreyBytesLinear, SAMPLE_8U, 1, 2)
RESIZE_KERNEL(resizeBgrBytesLinear, SAMPLE_8U, 3, 2)
RESIZE_KERNEL(resizeBgraBytesLinear, SAMPLE_8U, 4, 2)
RESIZE_KERNEL(resizeWordsLinear, SAMPLE_16U, p.source.channels, 2)
RESIZE_KERNEL(resizeFloatsLinear, SAMPLE_32F, p.source.channels, 2)
