// cv::resize from tables of weights. A thread makes one pixel.

#include "primitives/resampling/kernels/remap.cl"
#include "primitives/resampling/kernels/resize.h"

KERNEL(resizeImage, RESIZE_THREADS)(GLOBAL const uchar* source, GLOBAL const float* taps,
                                    GLOBAL uchar* target, ResizeParams p) {
    const int tilesAcross = (p.width + RESIZE_TILE_COLUMNS - 1) / RESIZE_TILE_COLUMNS;
    const int x = groupX() % tilesAcross * RESIZE_TILE_COLUMNS + threadIndex() % RESIZE_TILE_COLUMNS;
    const int y = groupX() / tilesAcross * RESIZE_TILE_ROWS + threadIndex() / RESIZE_TILE_COLUMNS;
    if (x >= p.width || y >= p.height)
        return;
    const int depth = p.source.sampleType;
    const int channels = p.source.channels;
    GLOBAL const float* across = taps + x * (1 + p.tapsAcross);
    GLOBAL const float* down = taps + p.width * (1 + p.tapsAcross) + y * (1 + p.tapsDown);
    float sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int j = 0; j < p.tapsDown; ++j) {
        GLOBAL const uchar* row = source + p.source.offset + (Offset)((int)down[0] + j) * p.source.step;
        for (int i = 0; i < p.tapsAcross; ++i) {
            const float weight = down[1 + j] * across[1 + i];
            FOR_FIRST (channels, c)
                if (weight != 0.0f) // or a NaN would spread
                    sums[c] =
                        fma(weight, floatSample(row, depth, ((int)across[0] + i) * channels + c), sums[c]);
        }
    }
    GLOBAL uchar* pixel =
        target + p.target.offset + y * p.target.step + (Offset)x * channels * sampleBytes(depth);
    // INTER_LINEAR_EXACT rounds its ties up.
    FOR_FIRST (channels, c)
        storeSampleBits(pixel, c, depth,
                        sampleBitsOf(depth == SAMPLE_32F ? sums[c] : floor(sums[c] + 0.5f), depth, 4));
}
