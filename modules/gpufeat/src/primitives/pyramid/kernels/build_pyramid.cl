// One run of pyramid levels (see pyramid.h), each exactly cv::resize with INTER_LINEAR_EXACT.

#include "primitives/resampling/kernels/bilinear.cl"

/// Zeroes each byte but those that are 255.
DEVICE uint fullBytes(uint word) {
    return ((((word & 0x7F7F7F7FU) + 0x01010101U) & word & 0x80808080U) >> 7) * 255;
}

DEVICE void loadAxis(LOCAL TileAxis* axis, GLOBAL const uint* stored, int words) {
    UNROLL
    for (int i = 0; i < (int)sizeof(TileAxis) / 4; i += PYRAMID_THREADS)
        if (i + threadIndex() < words)
            ((LOCAL uint*)axis)[i + threadIndex()] = stored[i + threadIndex()];
}

/// Computes the tile on one level: from the pyramid for the run's first, else from the tile before.
DEVICE void resizeTile(bool fromPyramid, GLOBAL const uchar* source, LOCAL const uchar* tileBefore,
                       int sourcePitch, LOCAL const TileAxis* columns, LOCAL const TileAxis* rows, int step,
                       LOCAL uint* tile, GLOBAL uchar* level, int pitch, bool erodes) {
    const Span across = columns->spans[step];
    const Span down = rows->spans[step];
    const int words = across.count / 4;
    const int firstRow = (threadIndex() * across.wordsReciprocal) >> 16;
    const int rowStep = (PYRAMID_THREADS * across.wordsReciprocal) >> 16;
    if (firstRow >= rowStep)
        return;
    const int x = 4 * (threadIndex() - firstRow * words);
    const bool ownsColumn = x >= across.ownBegin && x < across.ownEnd;
    Tap column[4];
    UNROLL
    for (int i = 0; i < 4; ++i)
        column[i] = unpackTap(columns->taps[across.firstTap + x + i], 1);

    UNROLL_BY(2)
    for (int y = firstRow; y < down.count; y += rowStep) {
        const Tap row = unpackTap(rows->taps[down.firstTap + y], sourcePitch);
        uint word = 0;
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const uint value = fromPyramid ? INTERPOLATE_AT(source, column[i], row)
                                           : INTERPOLATE_AT(tileBefore, column[i], row);
            word |= (value + 32768) >> 16 << (8 * i);
        }
        if (erodes)
            word = fullBytes(word);
        tile[y * words + x / 4] = word;
        if (ownsColumn && y >= down.ownBegin && y < down.ownEnd)
            *(GLOBAL uint*)(level + ((down.begin + y) * pitch + across.begin + x)) = word;
    }
}

KERNEL(buildPyramid, PYRAMID_THREADS)(GLOBAL uchar* pyramids, GLOBAL const uint* axes, PyramidRun run) {
    SHARED TileAxis columns;
    SHARED TileAxis rows;
    SHARED uint tiles[2][PYRAMID_TILE_BYTES / 4];
    loadAxis(&columns, axes + run.firstColumn + groupX() % run.tilesAcross * run.columnWords,
             run.columnWords);
    loadAxis(&rows, axes + run.firstRow + groupX() / run.tilesAcross * run.rowWords, run.rowWords);
    syncGroup();

    GLOBAL uchar* pyramid = pyramids + groupY() * run.imageStride;
    resizeTile(true, pyramid + run.sourceOrigin, 0, run.sourcePitch, &columns, &rows, 0, tiles[0],
               pyramid + run.origins[0], run.pitches[0], run.erodes);
    UNROLL
    for (int step = 1; step < PYRAMID_RUN_LEVELS; ++step) {
        syncGroup();
        if (step < run.levelCount)
            resizeTile(false, 0, (LOCAL const uchar*)tiles[(step - 1) % 2], columns.spans[step - 1].count,
                       &columns, &rows, step, tiles[step % 2], pyramid + run.origins[step], run.pitches[step],
                       run.erodes);
    }
}
