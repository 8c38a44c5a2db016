// Sums a tile of one channel, with a piece of the weights at a time. A thread has part of a column.

#include "kernels/correlation_samples.cl"

BEGIN_SHARED_TYPES

enum { DIRECT_PITCH = DIRECT_TILE_WIDTH + DIRECT_PIECE, DIRECT_BAND = 8 };

/// Adds up to DIRECT_BAND rows of one column of weights.
DEVICE void addBand(LOCAL const float* pixels, LOCAL const float* weights, int rows, float* sums) {
    float column[DIRECT_ROWS_EACH + DIRECT_BAND - 1];
    UNROLL
    for (int k = 0; k < DIRECT_ROWS_EACH - 1; ++k)
        column[k] = pixels[k * DIRECT_PITCH];
    UNROLL
    for (int j = 0; j < DIRECT_BAND; ++j) {
        if (j < rows) {
            column[j + DIRECT_ROWS_EACH - 1] = pixels[(j + DIRECT_ROWS_EACH - 1) * DIRECT_PITCH];
            const float weight = weights[j];
            UNROLL
            for (int k = 0; k < DIRECT_ROWS_EACH; ++k)
                sums[k] = fma(weight, column[j + k], sums[k]);
        }
    }
}

KERNEL(correlateDirectly, CONVOLUTION_THREADS)(GLOBAL const uchar* image, GLOBAL const uchar* weights,
                                               GLOBAL uchar* result, Correlation c) {
    SHARED float tile[(DIRECT_TILE_HEIGHT + DIRECT_PIECE - 1) * DIRECT_PITCH];
    SHARED float piece[DIRECT_PIECE * DIRECT_PIECE]; // by columns
    enum { TEAMS = CONVOLUTION_THREADS / DIRECT_TILE_WIDTH };
    const int channel = groupX() % c.image.channels;
    const int tilesAcross = (c.resultWidth + DIRECT_TILE_WIDTH - 1) / DIRECT_TILE_WIDTH;
    const int left = groupX() / c.image.channels % tilesAcross * DIRECT_TILE_WIDTH;
    const int top = groupX() / c.image.channels / tilesAcross * DIRECT_TILE_HEIGHT;
    const int lane = threadIndex() % DIRECT_TILE_WIDTH;
    const int team = threadIndex() / DIRECT_TILE_WIDTH;
    const int piecesAcross = (c.weights.width + DIRECT_PIECE - 1) / DIRECT_PIECE;
    const int pieces = piecesAcross * ((c.weights.height + DIRECT_PIECE - 1) / DIRECT_PIECE);

    float totals[DIRECT_ROWS_EACH] = {0.0f};
    for (int index = 0; index < pieces; ++index) {
        const int pieceX = index % piecesAcross * DIRECT_PIECE;
        const int pieceY = index / piecesAcross * DIRECT_PIECE;
        const int width = min(c.weights.width - pieceX, (int)DIRECT_PIECE);
        const int height = min(c.weights.height - pieceY, (int)DIRECT_PIECE);
        for (int i = team; i < width; i += TEAMS) {
            float weight;
            loadWeights(&weight, 1, weights, c, pieceX + i, pieceY + lane, 0, channel);
            piece[i * DIRECT_PIECE + lane] = weight;
        }
        const int x = left + pieceX - c.marginX + lane;
        UNROLL_BY(4)
        for (int row = team; row < DIRECT_TILE_HEIGHT + height - 1; row += TEAMS) {
            const int y = top + pieceY - c.marginY + row;
            tile[row * DIRECT_PITCH + lane] = sampleAt(image, c.image, x, y, channel);
            if (lane < width - 1)
                tile[row * DIRECT_PITCH + DIRECT_TILE_WIDTH + lane] =
                    sampleAt(image, c.image, x + DIRECT_TILE_WIDTH, y, channel);
        }
        syncGroup();

        // Short sums lose less to rounding.
        float sums[DIRECT_ROWS_EACH] = {0.0f};
        for (int i = 0; i < width; ++i) {
            LOCAL const float* pixels = tile + team * DIRECT_ROWS_EACH * DIRECT_PITCH + lane + i;
            int j = 0;
            for (; j + DIRECT_BAND <= height; j += DIRECT_BAND)
                addBand(pixels + j * DIRECT_PITCH, piece + i * DIRECT_PIECE + j, DIRECT_BAND, sums);
            if (j < height)
                addBand(pixels + j * DIRECT_PITCH, piece + i * DIRECT_PIECE + j, height - j, sums);
        }
        UNROLL
        for (int k = 0; k < DIRECT_ROWS_EACH; ++k)
            totals[k] += sums[k];
        syncGroup();
    }
    UNROLL
    for (int k = 0; k < DIRECT_ROWS_EACH; ++k) {
        const int y = top + team * DIRECT_ROWS_EACH + k;
        if (left + lane < c.resultWidth && y < c.resultHeight)
            *resultAt(result, c, left + lane, y, channel) = totals[k];
    }
}

END_SHARED_TYPES
