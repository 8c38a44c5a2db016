// Integral images and column sums, in two passes over the source. The first leaves each tile's column totals
// and its right edge; the second starts each tile from those of the tiles above it and to its left.

#include "ops/arithmetic/kernels/arithmetic.h"
#include "primitives/numbers/kernels/sums.cl"

enum {
    // Cells lie channel by channel, with gaps and an odd pitch that keep a subgroup in different banks.
    CELL_PITCH = INTEGRAL_THREADS + 25,
    RUN_TOTALS = INTEGRAL_CHUNK * CELL_PITCH,
    RUN_STARTS = RUN_TOTALS + INTEGRAL_THREADS,
    INTEGRAL_CELLS = RUN_STARTS + INTEGRAL_THREADS
};

#define SUM_AT(space, array, index, kind)                                                                    \
    (kind == SUM_WORD ? (Sum)((space const uint*)array)[index] : ((space const Sum*)array)[index])
#define SET_SUM(space, array, index, kind, value)                                                            \
    (kind == SUM_WORD ? (void)(((space uint*)array)[index] = (uint)(value))                                  \
                      : (void)(((space Sum*)array)[index] = (value)))

/// Where a tile's sum of one channel is, over the rows of its band down to y.
DEVICE Offset edgeIndex(IntegralParams p, int tile, int y, int channel) {
    return ((Offset)tile * p.source.channels + channel) * p.height + y;
}

/// Adds up to `most` sums that lie `stride` apart. The loads do not wait for each other.
DEVICE Sum sumOfSpaced(GLOBAL const uchar* sums, Offset first, Offset stride, int count, int most, int kind) {
    const int bytes = kind == SUM_WORD ? 4 : 8;
    GLOBAL const uchar* from = sums + first * bytes;
    Sum sum = 0;
    UNROLL
    for (int i = 0; i < most; ++i, from = opaqueGlobal(from + stride * bytes))
        sum = addSums(sum, i < count ? bitsAt(from, bytes) : 0, kind);
    return sum;
}

DEVICE void storeSum(GLOBAL uchar* address, Sum sum, int store, int kind) {
    if (kind == SUM_WORD || (kind == SUM_LONG && store == STORE_32S))
        *(GLOBAL uint*)address = (uint)sum;
    else if (store == STORE_64F)
        *(GLOBAL Double*)address = doubleOfSum(sum, kind);
    else
        *(GLOBAL float*)address = kind == SUM_LONG ? convert_float_rte((Long)sum) : floatOfDouble(sum);
}

DEVICE void integrateTile(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL uchar* columns,
                          IntegralParams p, LOCAL uint* cells, int bytes, int kind) {
    GLOBAL uchar* edges = columns + p.edges;
    const int channels = p.source.channels;
    const int column = groupX() * p.tileSamples + threadIndex();
    const bool hasColumn = threadIndex() < p.tileSamples && column < p.source.samples;
    const int runRow = threadIndex() % INTEGRAL_CHUNK;
    const int runs = p.runs;
    const int channel = (uint)threadIndex() / INTEGRAL_CHUNK / runs;
    const int run = threadIndex() / INTEGRAL_CHUNK - channel * runs;
    const bool hasRun = p.sumsRows && channel < channels;
    const int channelCells = runs * (INTEGRAL_CHUNK + 4);
    const int runCell = runRow * CELL_PITCH + channel * channelCells + run * INTEGRAL_CHUNK;
    const int pixel = (uint)threadIndex() / channels;
    const int columnCell =
        p.sumsRows ? (threadIndex() - pixel * channels) * channelCells + pixel : threadIndex();
    const int firstRun = threadIndex() - run * INTEGRAL_CHUNK;
    const int top = groupY() * p.bandRows;
    const int bottom = min(top + p.bandRows, p.height);
    const int bandsAbove = p.isFirstPass ? 0 : groupY();
    const int storedBytes = kind != SUM_WORD && p.store == STORE_64F ? 8 : 4;
    // An integral image has one more column than its source. The last tile writes it too, since at the usual
    // widths it would otherwise need a tile of its own.
    const bool storesColumn =
        threadIndex() < p.tileSamples && column < p.source.samples + p.sumsRows * channels;
    const bool endsWithSource = (groupX() + 1) * p.tileSamples == p.source.samples;

    Sum down = 0;
    UNROLL
    for (int band = 0; band < INTEGRAL_MAX_BANDS; band += 16)
        if (hasColumn && band < bandsAbove)
            down = addSums(down,
                           sumOfSpaced(columns, (Offset)band * p.source.samples + column, p.source.samples,
                                       bandsAbove - band, 16, kind),
                           kind);

    // The runs of a row share out the edges to their left.
    const int firstTile = (p.edgesAreJoined ? max(groupX() - 1, 0) : 0) + run;
    const int edgeCount = hasRun && !p.isFirstPass ? (uint)(groupX() - firstTile + runs - 1) / runs : 0;
    const Offset firstEdge = edgeIndex(p, firstTile, 0, channel);
    const Offset edgeStride = edgeIndex(p, runs, 0, 0);

    // All that lies above and to the left, of which each run of a row carries a share.
    Sum corner = 0;
    UNROLL
    for (int first = 0; first < INTEGRAL_MAX_BANDS; first += INTEGRAL_CHUNK) {
        const int band = first + runRow;
        if (first < bandsAbove)
            corner = addSums(corner,
                             sumOfSpaced(edges, firstEdge + (band + 1) * p.bandRows - 1, edgeStride,
                                         band < bandsAbove ? edgeCount : 0, INTEGRAL_MAX_EDGES, kind),
                             kind);
    }
    SET_SUM(LOCAL, cells, RUN_STARTS + threadIndex(), kind, corner);
    syncGroup();
    corner = 0;
    UNROLL
    for (int i = 0; i < INTEGRAL_CHUNK; ++i)
        corner = addSums(corner, SUM_AT(LOCAL, cells, RUN_STARTS + threadIndex() - runRow + i, kind), kind);

    for (int y = top; y < bottom; y += INTEGRAL_CHUNK) {
        const int sourceRow = y - p.sumsRows;
        const uint sourceRows = hasColumn ? p.source.height : 0;
        GLOBAL const uchar* from =
            source + (p.source.rows.offset + (Long)sourceRow * p.source.rows.step + (Long)column * bytes);
        Offset bits[INTEGRAL_CHUNK];
        if (sourceRow >= 0 && (uint)(sourceRow + INTEGRAL_CHUNK) <= sourceRows) {
            UNROLL
            for (int i = 0; i < INTEGRAL_CHUNK; ++i, from = opaqueGlobal(from + p.source.rows.step))
                bits[i] = bitsAt(from, bytes);
        } else {
            UNROLL
            for (int i = 0; i < INTEGRAL_CHUNK; ++i, from = opaqueGlobal(from + p.source.rows.step))
                bits[i] = (uint)(sourceRow + i) < sourceRows ? bitsAt(from, bytes) : 0;
        }
        const bool isInside = hasRun && y + runRow < bottom;
        const Sum left = sumOfSpaced(edges, firstEdge + y + runRow, edgeStride, isInside ? edgeCount : 0,
                                     INTEGRAL_MAX_EDGES, kind);
        UNROLL
        for (int i = 0; i < INTEGRAL_CHUNK; ++i) {
            down = addSums(down, sumOfSample(bits[i], bytes, p.source.number, p.squares), kind);
            if (threadIndex() < p.tileSamples)
                SET_SUM(LOCAL, cells, i * CELL_PITCH + columnCell, kind, down);
        }
        syncGroup();

        Sum along[INTEGRAL_CHUNK];
        Sum total = 0;
        if (hasRun) {
            UNROLL
            for (int i = 0; i < INTEGRAL_CHUNK; ++i)
                along[i] = total = addSums(total, SUM_AT(LOCAL, cells, runCell + i, kind), kind);
        }
        SET_SUM(LOCAL, cells, RUN_TOTALS + threadIndex(), kind, total);
        SET_SUM(LOCAL, cells, RUN_STARTS + threadIndex(), kind, addSums(corner, left, kind));
        syncGroup();

        if (isInside && (!p.isFirstPass || run == runs - 1)) {
            Sum start = 0;
            UNROLL
            for (int other = 0; other < INTEGRAL_RUNS; ++other) {
                const int thread = firstRun + other * INTEGRAL_CHUNK;
                if (other < runs && !p.isFirstPass)
                    start = addSums(start, SUM_AT(LOCAL, cells, RUN_STARTS + thread, kind), kind);
                if (other < run)
                    start = addSums(start, SUM_AT(LOCAL, cells, RUN_TOTALS + thread, kind), kind);
            }
            if (!p.isFirstPass) {
                UNROLL
                for (int i = 0; i < INTEGRAL_CHUNK; ++i)
                    SET_SUM(LOCAL, cells, runCell + i, kind,
                            i == 0 ? start : addSums(start, along[i - 1], kind));
                if (endsWithSource && run == runs - 1)
                    storeSum(target + (p.target.offset + (y + runRow) * p.target.step +
                                       (Offset)(p.source.samples + channel) * storedBytes),
                             addSums(start, total, kind), p.store, kind);
            } else {
                SET_SUM(GLOBAL, edges, edgeIndex(p, groupX(), y + runRow, channel), kind,
                        addSums(start, total, kind));
            }
        }
        syncGroup();

        if (storesColumn && !p.isFirstPass) {
            GLOBAL uchar* to = target + (p.target.offset + y * p.target.step + (Offset)column * storedBytes);
            const int rows = bottom - y;
            UNROLL
            for (int i = 0; i < INTEGRAL_CHUNK; ++i, to = opaqueGlobal(to + p.target.step)) {
                const Sum sum = SUM_AT(LOCAL, cells, i * CELL_PITCH + columnCell, kind);
                if (i < rows)
                    storeSum(to, sum, p.store, kind);
            }
        }
    }
    if (hasColumn && p.isFirstPass)
        SET_SUM(GLOBAL, columns, (Offset)groupY() * p.source.samples + column, kind, down);
}

#define INTEGRAL_KERNEL(name, bytes, kind, params)                                                           \
    TUNED_KERNEL(name, INTEGRAL_THREADS, kind == SUM_WORD ? 8 : 4)(                                          \
        GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL uchar* totals, IntegralParams p) {          \
        SHARED uint cells[INTEGRAL_CELLS * (kind == SUM_WORD ? 1 : 2)];                                      \
        integrateTile(source, target, totals, params, cells, bytes, kind);                                   \
    }

/// Makes constants of what the usual case, sums of unsigned bytes in 32 bits, has in common.
DEVICE IntegralParams forBytes(IntegralParams p, bool isFirstPass) {
    p.source.number = NUMBER_UNSIGNED;
    p.squares = 0;
    p.isFirstPass = isFirstPass;
    return p;
}

INTEGRAL_KERNEL(totalBytes, 1, SUM_WORD, forBytes(p, true))
INTEGRAL_KERNEL(integrateBytes, 1, SUM_WORD, forBytes(p, false))
INTEGRAL_KERNEL(integrate8Bits, 1, SUM_LONG, p)
INTEGRAL_KERNEL(integrate16Bits, 2, SUM_LONG, p)
INTEGRAL_KERNEL(integrate32Bits, 4, SUM_DOUBLE, p)
INTEGRAL_KERNEL(integrate64Bits, 8, SUM_DOUBLE, p)

/// Between the passes of a wide image: adds to each tile's edge all those to its left.
KERNEL(joinTileEdges, INTEGRAL_THREADS)(GLOBAL uchar* totals, Offset start, int edgeLength, int tiles,
                                        int kind) {
    GLOBAL uchar* edges = totals + start;
    const int index = groupX() * INTEGRAL_THREADS + threadIndex();
    Sum sum = 0;
    for (int first = 0; first < (index < edgeLength ? tiles : 0); first += INTEGRAL_CHUNK) {
        Sum own[INTEGRAL_CHUNK];
        UNROLL
        for (int i = 0; i < INTEGRAL_CHUNK; ++i)
            own[i] = SUM_AT(GLOBAL, edges, (Offset)min(first + i, tiles - 1) * edgeLength + index, kind);
        UNROLL
        for (int i = 0; i < INTEGRAL_CHUNK; ++i) {
            sum = addSums(sum, own[i], kind);
            if (first + i < tiles)
                SET_SUM(GLOBAL, edges, (Offset)(first + i) * edgeLength + index, kind, sum);
        }
    }
}
