// The steps around the FFTs of a correlation. Tiles overlap, so that each has its own part of the result.
// The grid's axes are a plane's blocks across, those down, and the tiles.

#include "kernels/complex.cl"
#include "kernels/correlation_samples.cl"

BEGIN_SHARED_TYPES

enum {
    FFT_ROW_STEP = CONVOLUTION_THREADS / FFT_BLOCK_WIDTH,
    FFT_ROWS_EACH = FFT_BLOCK_HEIGHT / FFT_ROW_STEP
};

DEVICE int ownColumn(void) { return groupX() * FFT_BLOCK_WIDTH + threadIndex() % FFT_BLOCK_WIDTH; }
DEVICE int ownRow(int i) {
    return groupY() * FFT_BLOCK_HEIGHT + threadIndex() / FFT_BLOCK_WIDTH + i * FFT_ROW_STEP;
}
DEVICE int ownIndex(TileBatch batch, int plane, int i) {
    return (plane * batch.height + ownRow(i)) * batch.width + ownColumn();
}

/// Of the group's tile, in the result.
DEVICE int tileLeft(TileBatch batch) {
    return (batch.firstTile + groupZ()) % batch.tilesAcross * (batch.width - batch.pieceWidth + 1);
}
DEVICE int tileTop(TileBatch batch) {
    return (batch.firstTile + groupZ()) / batch.tilesAcross * (batch.height - batch.pieceHeight + 1);
}

/// The piece of the weights follows the tiles, as one more of them, so that one transform takes both.
KERNEL(cutTiles, CONVOLUTION_THREADS)(GLOBAL const uchar* image, GLOBAL const uchar* weights, Correlation c,
                                      TileBatch batch, GLOBAL float* planes) {
    const bool isTile = groupZ() < batch.tiles;
    const int x = tileLeft(batch) + batch.pieceX - c.marginX + ownColumn();
    const int top = tileTop(batch) + batch.pieceY - c.marginY;
    for (int channel = 0; channel < (isTile ? c.image.channels : c.weights.channels); ++channel) {
        float samples[FFT_ROWS_EACH] = {0.0f};
        UNROLL
        for (int i = 0; i < FFT_ROWS_EACH; ++i) {
            if (isTile)
                samples[i] = paddedSample(image, c.image, x, top + ownRow(i), channel);
            else if (ownColumn() < batch.pieceWidth && ownRow(i) < batch.pieceHeight)
                samples[i] =
                    appliedWeight(weights, c, batch.pieceX + ownColumn(), batch.pieceY + ownRow(i), channel);
        }
        UNROLL
        for (int i = 0; i < FFT_ROWS_EACH; ++i)
            planes[ownIndex(batch, groupZ() * c.image.channels + channel, i)] = samples[i];
    }
}

/// Here the grid's axes are a spectrum's elements and the tiles' planes.
KERNEL(weighSpectra, CONVOLUTION_THREADS)(GLOBAL float2* spectra, int elements, int tilePlanes,
                                          int weightPlanes, float scale) {
    GLOBAL float2* tile = spectra + groupY() * elements;
    GLOBAL const float2* weights = spectra + (tilePlanes + groupY() % weightPlanes) * elements;
    const int first = groupX() * FFT_ROWS_EACH * CONVOLUTION_THREADS + threadIndex();
    float2 products[FFT_ROWS_EACH];
    UNROLL
    for (int k = 0; k < FFT_ROWS_EACH; ++k) {
        const int i = first + k * CONVOLUTION_THREADS;
        if (i < elements) {
            float2 weight = weights[i];
            weight.x *= scale;
            weight.y *= scale;
            products[k] = multiplyComplex(tile[i], weight, true);
        }
    }
    UNROLL
    for (int k = 0; k < FFT_ROWS_EACH; ++k)
        if (first + k * CONVOLUTION_THREADS < elements)
            tile[first + k * CONVOLUTION_THREADS] = products[k];
}

/// Every piece of the weights but the first adds to the result.
KERNEL(pasteTiles, CONVOLUTION_THREADS)(GLOBAL const float* planes, Correlation c, TileBatch batch,
                                        GLOBAL uchar* result) {
    const int x = tileLeft(batch) + ownColumn();
    if (ownColumn() > batch.width - batch.pieceWidth || x >= c.resultWidth)
        return;
    for (int channel = 0; channel < c.image.channels; ++channel) {
        float sums[FFT_ROWS_EACH];
        UNROLL
        for (int i = 0; i < FFT_ROWS_EACH; ++i)
            sums[i] = planes[ownIndex(batch, groupZ() * c.image.channels + channel, i)];
        UNROLL
        for (int i = 0; i < FFT_ROWS_EACH; ++i) {
            const int y = tileTop(batch) + ownRow(i);
            if (ownRow(i) <= batch.height - batch.pieceHeight && y < c.resultHeight) {
                GLOBAL float* target = resultAt(result, c, x, y, channel);
                *target = batch.pieceX + batch.pieceY > 0 ? *target + sums[i] : sums[i];
            }
        }
    }
}

END_SHARED_TYPES
