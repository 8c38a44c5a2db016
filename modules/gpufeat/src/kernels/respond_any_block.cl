// Corner responses or gradient products for any block and aperture. A group goes through the gradients that
// its tile's blocks cover in square chunks, of which blocks up to 11 need one.

#include "kernels/corner_measure.cl"

BEGIN_SHARED_TYPES

enum {
    RESPONSE_THREADS = 256,
    GRADIENT_CHUNK = 42,
    GRADIENT_PITCH = GRADIENT_CHUNK + 1,
    GRADIENT_PLANE = GRADIENT_CHUNK * GRADIENT_PITCH,
    GRADIENT_RUN = 7, // rows that a thread differentiates
    CHUNK_SAMPLES = GRADIENT_CHUNK + MAX_GRADIENT_TAPS - 1,
    LOADED_SIDE = 16, // of the square that the group loads at once
    CHUNK_LOADS = CHUNK_SAMPLES / LOADED_SIDE,
    ROW_SUM_PITCH = RESPONSE_TILE + 1,
    ROW_SUM_PLANE = GRADIENT_CHUNK * ROW_SUM_PITCH,
};

/// One axis of a chunk: `length` indices from `start`, which may lie outside the image. The border folds them
/// onto no more than `length` of the image's own, from `lowest`.
typedef struct {
    int start;
    int length;
    int lowest;
} ChunkAxis;

DEVICE ChunkAxis chunkAxis(int start, int end, int side, int border) {
    ChunkAxis axis = {start, min(end - start, (int)GRADIENT_CHUNK), max(min(start, side - 1), 0)};
    const int last = start + axis.length - 1;
    if (border != EDGE_CONSTANT && border != EDGE_REPLICATE && (start < 0 || last >= side)) {
        const int period = max(2 * (side - (border == EDGE_REFLECT_101)), 1);
        const bool turnsAtZero = (start % period + period) % period + axis.length > period;
        axis.lowest =
            turnsAtZero ? 0 : min(borderIndex(start, side, border), borderIndex(last, side, border));
    }
    return axis;
}

/// Where one of a chunk's indices is from `lowest`, or -1 for a gradient of 0.
DEVICE int foldedIndex(int index, ChunkAxis axis, int side, int border) {
    return max(borderIndex(axis.start + index, side, border) - axis.lowest, -1);
}

/// An index of -1 gives 0.
DEVICE void loadChunkSamples(LOCAL float* to, GLOBAL const uchar* source, ResponseParams p,
                             const int* columns, const int* rows, bool isFloat) {
    float loaded[CHUNK_LOADS * CHUNK_LOADS];
    UNROLL
    for (int i = 0; i < CHUNK_LOADS * CHUNK_LOADS; ++i) {
        GLOBAL const uchar* row =
            source + p.source.offset + (uint)max(rows[i / CHUNK_LOADS], 0) * p.source.step;
        loaded[i] = responseSample(row, max(columns[i % CHUNK_LOADS], 0), isFloat);
    }
    UNROLL
    for (int i = 0; i < CHUNK_LOADS * CHUNK_LOADS; ++i)
        to[(i / CHUNK_LOADS * CHUNK_SAMPLES + i % CHUNK_LOADS) * LOADED_SIDE] =
            (rows[i / CHUNK_LOADS] | columns[i % CHUNK_LOADS]) < 0 ? 0.0f : loaded[i];
}

DEVICE void loadChunk(LOCAL float* samples, GLOBAL const uchar* source, ResponseParams p, ChunkAxis across,
                      ChunkAxis down) {

    const int firstX = threadIndex() % LOADED_SIDE;
    const int firstY = threadIndex() / LOADED_SIDE;
    const int left = p.left + across.lowest - p.taps / 2;
    const int top = p.top + down.lowest - p.taps / 2;
    int columns[CHUNK_LOADS];
    int rows[CHUNK_LOADS];
    UNROLL
    for (int i = 0; i < CHUNK_LOADS; ++i) {
        const int x = firstX + i * LOADED_SIDE;
        const int y = firstY + i * LOADED_SIDE;
        columns[i] = x < across.length + p.taps - 1 ? borderIndex(left + x, p.sourceWidth, p.border) : -1;
        rows[i] = y < down.length + p.taps - 1 ? borderIndex(top + y, p.sourceHeight, p.border) : -1;
    }
    if (p.isFloat)
        loadChunkSamples(samples + firstY * CHUNK_SAMPLES + firstX, source, p, columns, rows, true);
    else
        loadChunkSamples(samples + firstY * CHUNK_SAMPLES + firstX, source, p, columns, rows, false);
}

/// A thread's run of gradients down one column. Differences come before smoothing, so that a large constant
/// in a float image costs no precision.
DEVICE void differentiateRun(LOCAL float* gradients, LOCAL const float* samples, ResponseParams p, int taps) {
    const int reach = taps / 2;
    float across[GRADIENT_RUN + MAX_GRADIENT_TAPS - 1] = {0.0f};
    float dy[GRADIENT_RUN] = {0.0f};
    UNROLL
    for (int i = 1; i <= reach; ++i) {
        UNROLL
        for (int y = 0; y < GRADIENT_RUN + taps - 1; ++y) {
            LOCAL const float* centre = samples + y * CHUNK_SAMPLES + reach;
            across[y] = fma(p.differencing[i - 1], centre[i] - centre[-i], across[y]);
        }
    }
    UNROLL
    for (int x = 0; x < taps; ++x) {
        UNROLL
        for (int y = 0; y < GRADIENT_RUN; ++y) {
            LOCAL const float* centre = samples + (y + reach) * CHUNK_SAMPLES + x;
            float down = 0.0f;
            UNROLL
            for (int i = 1; i <= reach; ++i)
                down =
                    fma(p.differencing[i - 1], centre[i * CHUNK_SAMPLES] - centre[-i * CHUNK_SAMPLES], down);
            dy[y] = fma(p.smoothing[x], down, dy[y]);
        }
    }
    UNROLL
    for (int y = 0; y < GRADIENT_RUN; ++y) {
        float dx = 0.0f;
        UNROLL
        for (int i = 0; i < taps; ++i)
            dx = fma(p.smoothing[i], across[y + i], dx);
        gradients[y * GRADIENT_PITCH] = dx;
        gradients[y * GRADIENT_PITCH + GRADIENT_PLANE] = dy[y];
    }
}

/// The gradients' columns are the chunk's own, but their rows are still those from `down.lowest`.
DEVICE void differentiateChunk(LOCAL float* gradients, LOCAL const float* samples, ResponseParams p,
                               ChunkAxis across, ChunkAxis down) {
    const int x = threadIndex() % GRADIENT_CHUNK;
    const int y = threadIndex() / GRADIENT_CHUNK * GRADIENT_RUN;
    if (x >= across.length || y >= down.length)
        return;
    const int column = foldedIndex(x, across, p.width, p.border);
    LOCAL float* to = gradients + y * GRADIENT_PITCH + x;
    LOCAL const float* from = samples + y * CHUNK_SAMPLES + max(column, 0);
    if (column < 0) {
        for (int i = 0; i < GRADIENT_RUN; ++i)
            to[i * GRADIENT_PITCH] = to[i * GRADIENT_PITCH + GRADIENT_PLANE] = 0.0f;
    } else if (p.taps == 3) {
        differentiateRun(to, from, p, 3);
    } else if (p.taps == 5) {
        differentiateRun(to, from, p, 5);
    } else {
        differentiateRun(to, from, p, 7);
    }
}

/// A row of gradients or a column of row sums, in a chunk.
typedef struct {
    LOCAL const float* values;
    int length;
    bool isRow;
} ChunkLine;

DEVICE Moments addLineItem(Moments sum, ChunkLine line, int at) {
    if (line.isRow)
        return addGradient(sum, line.values[at], line.values[at + GRADIENT_PLANE]);
    LOCAL const float* item = line.values + at * ROW_SUM_PITCH;
    return addMoments(sum, momentsOf(item[0], item[ROW_SUM_PLANE], item[2 * ROW_SUM_PLANE]));
}

DEVICE Moments addItemIfInLine(Moments sum, ChunkLine line, int index, bool isWanted) {
    return isWanted && (uint)index < (uint)line.length ? addLineItem(sum, line, index) : sum;
}

/// Adds the line's part of 4 blocks, which start at `first` and the next three indices.
DEVICE void addBlockSums(Moments* sums, ChunkLine line, int first, int blockSize) {
    const Moments zero = momentsOf(0.0f, 0.0f, 0.0f);
    if (blockSize < 3) {
        UNROLL
        for (int i = 0; i < 8; ++i)
            sums[i / 2] = addItemIfInLine(sums[i / 2], line, first + i / 2 + i % 2, i % 2 < blockSize);
        return;
    }
    // Each block is a head, a middle that all four share, and a tail.
    Moments part = zero;
    for (int index = max(first + 3, 0); index < min(first + blockSize, line.length); ++index)
        part = addLineItem(part, line, index);
    UNROLL
    for (int i = 3; i >= 0; --i) {
        part = addItemIfInLine(part, line, first + i, i < 3);
        sums[i] = addMoments(sums[i], part);
    }
    part = zero;
    UNROLL
    for (int i = 1; i < 4; ++i) {
        part = addItemIfInLine(part, line, first + blockSize + i - 1, true);
        sums[i] = addMoments(sums[i], part);
    }
}

DEVICE void sumChunkRows(LOCAL float* rowSums, LOCAL const float* gradients, ResponseParams p,
                         int firstColumn, ChunkAxis across, ChunkAxis down) {
    for (int task = threadIndex(); task < down.length * (RESPONSE_TILE / 4); task += RESPONSE_THREADS) {
        const int x = task % (RESPONSE_TILE / 4) * 4;
        const int y = task / (RESPONSE_TILE / 4);
        const int row = foldedIndex(y, down, p.height, p.border);
        const ChunkLine line = {gradients + max(row, 0) * GRADIENT_PITCH, row < 0 ? 0 : across.length, true};
        Moments sums[4] = {{0.0f, 0.0f, 0.0f}};
        addBlockSums(sums, line, firstColumn - across.start + x, p.blockSize);
        UNROLL
        for (int i = 0; i < 4; ++i) {
            LOCAL float* to = rowSums + y * ROW_SUM_PITCH + x + i;
            to[0] = sums[i].xx;
            to[ROW_SUM_PLANE] = sums[i].xy;
            to[2 * ROW_SUM_PLANE] = sums[i].yy;
        }
    }
}

DEVICE void storeIfWanted(GLOBAL uchar* output, Rows rows, int x, int y, float value) {
    if (rows.step > 0)
        responseRow(output, rows, y)[x] = value;
}

TUNED_KERNEL(respondAnyBlock, RESPONSE_THREADS, 3)(GLOBAL const uchar* source, GLOBAL uchar* first,
                                                   GLOBAL uchar* second, GLOBAL uchar* third,
                                                   ResponseParams p) {
    SHARED float gradients[2 * GRADIENT_PLANE];
    SHARED float samplesThenSums[3 * ROW_SUM_PLANE];

    const int left = groupX() % p.tilesAcross * RESPONSE_TILE;
    const int top = groupX() / p.tilesAcross * RESPONSE_TILE;
    const int x = threadIndex() % RESPONSE_TILE;
    const int y = threadIndex() / RESPONSE_TILE * 4;
    const int firstColumn = left - p.blockSize / 2;
    const int firstRow = top - p.blockSize / 2;
    const int covered = RESPONSE_TILE + p.blockSize - 1;
    const int chunksAcross = (covered + GRADIENT_CHUNK - 1) / GRADIENT_CHUNK;
    // The blocks of pixels 0 and 1 can be mirror images. Rounding must not part their sums, as only pixel 1
    // can be a good feature, and only if pixel 0 is no stronger.
    const bool firstTwoTie = p.border == EDGE_REFLECT_101 && p.blockSize % 2 == 0;
    const int summedX = firstTwoTie && left + x == 0 ? 1 : x;
    Moments sums[4] = {{0.0f, 0.0f, 0.0f}};
    for (int chunk = 0; chunk < chunksAcross * chunksAcross; ++chunk) {
        const ChunkAxis across = chunkAxis(firstColumn + chunk % chunksAcross * GRADIENT_CHUNK,
                                           firstColumn + covered, p.width, p.border);
        const ChunkAxis down = chunkAxis(firstRow + chunk / chunksAcross * GRADIENT_CHUNK, firstRow + covered,
                                         p.height, p.border);
        loadChunk(samplesThenSums, source, p, across, down);
        syncGroup();
        differentiateChunk(gradients, samplesThenSums, p, across, down);
        syncGroup();
        sumChunkRows(samplesThenSums, gradients, p, firstColumn, across, down);
        syncGroup();
        const ChunkLine column = {samplesThenSums + summedX, down.length, false};
        addBlockSums(sums, column, firstRow - down.start + y, p.blockSize);
        syncGroup();
    }
    if (firstTwoTie && top + y == 0)
        sums[0] = sums[1];

    UNROLL
    for (int i = 0; i < 4; ++i) {
        const int row = top + y + i;
        if (left + x >= p.width || row >= p.height)
            continue;
        const Moments m = momentsOf(sums[i].xx * p.scale, sums[i].xy * p.scale, sums[i].yy * p.scale);
        if (p.measure == MEASURE_PRODUCTS) {
            storeIfWanted(first, p.outputs[0], left + x, row, m.xx);
            storeIfWanted(second, p.outputs[1], left + x, row, m.xy);
            storeIfWanted(third, p.outputs[2], left + x, row, m.yy);
        } else {
            responseRow(first, p.outputs[0], row)[left + x] =
                p.measure == MEASURE_HARRIS ? harrisOf(m, p.k) : 0.5f * twiceMinEigenvalueOf(m);
        }
    }
}

END_SHARED_TYPES
