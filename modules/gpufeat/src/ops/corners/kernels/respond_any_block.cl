// Corner responses or gradient products for any block and aperture. A group goes through the gradients that
// its tile's blocks cover in chunks, of which blocks up to 11 need one. No sum ever takes a term away again,
// so none loses precision to a strong edge nearby, and a NaN reaches only the blocks that hold it.

#include "ops/corners/kernels/gradient_chunk.cl"

// A wider block is the sum of several narrow ones.
enum { WIDEST_BLOCK_PART = GRADIENT_PITCH - BLOCK_TILE_WIDTH + 1 };

DEVICE void loadGradients(float* dx, float* dy, LOCAL const float* from) {
    const float4 x = *(LOCAL const float4*)from;
    const float4 y = *(LOCAL const float4*)(from + GRADIENT_PLANE);
    dx[0] = x.x, dx[1] = x.y, dx[2] = x.z, dx[3] = x.w;
    dy[0] = y.x, dy[1] = y.y, dy[2] = y.z, dy[3] = y.w;
}

/// The products in one row of 4 neighbouring blocks. These are `width` wide, a constant up to 7, and
/// `moreQuads` times 4 wider, which all four have in common.
DEVICE MomentQuad sumRowOfWidth(LOCAL const float* gradients, int width, int moreQuads) {
    float dx[12];
    float dy[12];
    loadGradients(dx, dy, gradients);
    Moments common = momentsOf(0.0f, 0.0f, 0.0f);
    UNROLL_BY(1)
    for (int quad = 0; quad < moreQuads; ++quad) {
        gradients += 4;
        loadGradients(dx + 4, dy + 4, gradients);
        UNROLL
        for (int i = 4; i < 8; ++i)
            common = addGradient(common, dx[i], dy[i]);
    }
    UNROLL
    for (int i = 4; i < width + 3; i += 4)
        loadGradients(dx + i, dy + i, gradients + i);
    UNROLL
    for (int i = 3; i < width; ++i)
        common = addGradient(common, dx[i], dy[i]);

    MomentQuad sums;
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        // What else the blocks of two neighbours have in common.
        Moments shared = common;
        UNROLL
        for (int k = i + 1; k < i + width; ++k)
            if (k < 3 || k >= width)
                shared = addGradient(shared, dx[k], dy[k]);
        sums.at[i] = addGradient(shared, dx[i], dy[i]);
        sums.at[i + 1] = addGradient(shared, dx[i + width], dy[i + width]);
    }
    return sums;
}

DEVICE MomentQuad sumRowOfBlocks(LOCAL const float* gradients, int width) {
    if (width < 4)
        return width == 3   ? sumRowOfWidth(gradients, 3, 0)
               : width == 2 ? sumRowOfWidth(gradients, 2, 0)
                            : sumRowOfWidth(gradients, 1, 0);
    const int moreQuads = width / 4 - 1;
    if (width & 2)
        return width & 1 ? sumRowOfWidth(gradients, 7, moreQuads) : sumRowOfWidth(gradients, 6, moreQuads);
    return width & 1 ? sumRowOfWidth(gradients, 5, moreQuads) : sumRowOfWidth(gradients, 4, moreQuads);
}

/// Adding -0 changes nothing, so the compiler leaves it out.
DEVICE MomentQuad noMomentQuad(void) {
    const Moments none = momentsOf(-0.0f, -0.0f, -0.0f);
    const MomentQuad quad = {{none, none, none, none}};
    return quad;
}

DEVICE void addMomentQuad(MomentQuad* sums, MomentQuad more) {
    UNROLL
    for (int i = 0; i < 4; ++i)
        sums->at[i] = addMoments(sums->at[i], more.at[i]);
}

/// Adds the rows from `first` to `end`, counted from the top of the first of the thread's 4 rows of blocks.
/// Those that all four have go to `common`.
DEVICE void sumBlocks(MomentQuad* sums, MomentQuad* common, LOCAL const float* gradients, int first, int end,
                      int height, int width) {
    UNROLL_BY(1)
    for (int row = first; row < end; ++row, gradients += GRADIENT_PITCH) {
        const MomentQuad across = sumRowOfBlocks(gradients, width);
        if (row >= 3 && row < height) {
            addMomentQuad(common, across);
        } else {
            UNROLL
            for (int i = 0; i < 4; ++i)
                if ((uint)(row - i) < (uint)height)
                    addMomentQuad(sums + i, across);
        }
    }
}

/// The same in straight code, for the usual blocks, which lie in one chunk.
DEVICE void sumSmallBlocks(MomentQuad* sums, LOCAL const float* gradients, int blockSize) {
    const MomentQuad none = noMomentQuad();
    UNROLL
    for (int i = 0; i < 4; ++i)
        sums[i] = i < blockSize ? sumRowOfWidth(gradients + i * GRADIENT_PITCH, blockSize, 0) : none;
    // From their own first rows down to the first block's last, and then to their own.
    UNROLL
    for (int row = 4; row < blockSize; ++row)
        addMomentQuad(sums + 3, sumRowOfWidth(gradients + row * GRADIENT_PITCH, blockSize, 0));
    UNROLL
    for (int i = 2; i >= 0; --i)
        addMomentQuad(sums + i, sums[i + 1]);
    MomentQuad below = none;
    UNROLL
    for (int i = 1; i < 4; ++i) {
        addMomentQuad(&below, sumRowOfWidth(gradients + (blockSize + i - 1) * GRADIENT_PITCH, blockSize, 0));
        addMomentQuad(sums + i, below);
    }
}

DEVICE void storeIfWanted(GLOBAL uchar* output, Rows rows, const float* values, ResponseParams p, int x,
                          int y) {
    if (rows.step > 0)
        storeResponses(responseAt(output, rows, x, y), quadOf(values), p, x,
                       takesQuads(rows) && x + 4 <= p.width);
}

DEVICE void storeRow(GLOBAL uchar* first, GLOBAL uchar* second, GLOBAL uchar* third, MomentQuad sums,
                     ResponseParams p, int x, int y) {
    float xx[4];
    float xy[4];
    float yy[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        xx[i] = sums.at[i].xx * p.scale;
        xy[i] = sums.at[i].xy * p.scale;
        yy[i] = sums.at[i].yy * p.scale;
    }
    float responses[4];
    if (p.measure == MEASURE_PRODUCTS) {
        storeIfWanted(first, p.outputs[0], xx, p, x, y);
        storeIfWanted(second, p.outputs[1], xy, p, x, y);
        storeIfWanted(third, p.outputs[2], yy, p, x, y);
        return;
    }
    if (p.measure == MEASURE_HARRIS) {
        UNROLL
        for (int i = 0; i < 4; ++i)
            responses[i] = harrisOf(momentsOf(xx[i], xy[i], yy[i]), p.k);
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i)
            responses[i] = 0.5f * twiceMinEigenvalueOf(momentsOf(xx[i], xy[i], yy[i]));
    }
    storeIfWanted(first, p.outputs[0], responses, p, x, y);
}

DEVICE void respondInTile(GLOBAL const uchar* source, GLOBAL uchar* first, GLOBAL uchar* second,
                          GLOBAL uchar* third, ResponseParams p, LOCAL float* gradients, int reach) {
    const int left = groupX() % p.tilesAcross * BLOCK_TILE_WIDTH;
    // Tiles on an edge are slower, so the last row of them goes first.
    const int turn = groupX() / p.tilesAcross;
    const int top = (turn == 0 ? (p.height - 1) / BLOCK_TILE_HEIGHT : turn - 1) * BLOCK_TILE_HEIGHT;
    const int width = min(p.width - left, (int)BLOCK_TILE_WIDTH);
    const int height = min(p.height - top, (int)BLOCK_TILE_HEIGHT);
    const int x = threadIndex() % (BLOCK_TILE_WIDTH / 4) * 4;
    const int y = threadIndex() / (BLOCK_TILE_WIDTH / 4) * 4;
    const bool isInImage = x < width && y < height;
    const int rows = height + p.blockSize - 1;

    MomentQuad sums[4] = {{{{0.0f, 0.0f, 0.0f}}}};
    // Kept apart for a whole part, so that a huge block is not one long chain of roundings.
    MomentQuad common = noMomentQuad();
    for (int column = 0, row = 0; column < p.blockSize;) {
        const int partWidth = min(p.blockSize - column, (int)WIDEST_BLOCK_PART);
        const int end = min(row + GRADIENT_ROWS, rows);
        const int chunkLeft = left - p.blockSize / 2 + column;
        const int chunkTop = top - p.blockSize / 2 + row;
        if (p.isFloat)
            differentiateChunk(gradients, source, p, chunkLeft, chunkTop, width + partWidth - 1, end - row,
                               reach, true);
        else
            differentiateChunk(gradients, source, p, chunkLeft, chunkTop, width + partWidth - 1, end - row,
                               reach, false);
        syncGroup();
        LOCAL const float* own = gradients + max(y - row, 0) * GRADIENT_PITCH + x;
        if (isInImage && p.blockSize == 3) {
            sumSmallBlocks(sums, own, 3);
        } else if (isInImage && p.blockSize == 5 && reach == 1) {
            sumSmallBlocks(sums, own, 5);
        } else if (isInImage && p.blockSize == 7 && reach == 1) {
            sumSmallBlocks(sums, own, 7);
        } else if (isInImage) {
            sumBlocks(sums, &common, own, max(row - y, 0), min(end - y, p.blockSize + 3), p.blockSize,
                      partWidth);
            if (end == rows) {
                UNROLL
                for (int i = 0; i < 4; ++i)
                    addMomentQuad(sums + i, common);
                common = noMomentQuad();
            }
        }
        syncGroup();
        column += end == rows ? partWidth : 0;
        row = end == rows ? 0 : end;
    }

    // The blocks of pixels 0 and 1 can be mirror images. Rounding must not part their sums, as only pixel 1
    // can be a good feature, and only if pixel 0 is no stronger.
    const bool firstTwoTie = p.border == EDGE_REFLECT_101 && p.blockSize % 2 == 0;
    if (firstTwoTie && top + y == 0 && p.height > 1)
        sums[0] = sums[1];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        if (firstTwoTie && left + x == 0 && p.width > 1)
            sums[i].at[0] = sums[i].at[1];
        if (isInImage && y + i < height)
            storeRow(first, second, third, sums[i], p, left + x, top + y + i);
    }
}

#define ANY_BLOCK_KERNEL(name, reach, resident)                                                              \
    TUNED_KERNEL(name, BLOCK_THREADS, resident)(GLOBAL const uchar* source, GLOBAL uchar* first,             \
                                                GLOBAL uchar* second, GLOBAL uchar* third,                   \
                                                ResponseParams p) {                                          \
        SHARED float gradients[2 * GRADIENT_PLANE];                                                          \
        respondInTile(source, first, second, third, p, gradients, reach);                                    \
    }
ANY_BLOCK_KERNEL(respondWith3Taps, 1, 4)
ANY_BLOCK_KERNEL(respondWith5Taps, 2, 3)
ANY_BLOCK_KERNEL(respondWith7Taps, 3, 2)
