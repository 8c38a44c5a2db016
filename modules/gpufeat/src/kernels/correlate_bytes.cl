// Exact sums of products of bytes, four at a time. A thread has 4 by 8 windows. It walks down a column of the
// template, so each word that it loads serves all of them.

#include "kernels/correlation_task.cl"

BEGIN_SHARED_TYPES

enum {
    DOT_THREADS = 256,
    DOT_ROWS = CORRELATE_ROW_STEP,
    DOT_PIECE_WORDS = 16,
    DOT_PIECE_ROWS = 32,
    DOT_PATCH_WORDS = CORRELATE_TILE_WIDTH / 4 + DOT_PIECE_WORDS
};

/// Each tap is a word of the template, moved right by 0 to 3 bytes.
DEVICE void loadDotPiece(CorrelationTask task, CorrelateParams p, int firstWord, int words, int top, int rows,
                         LOCAL uint* patch, LOCAL uint4* taps) {
    enum { QUADS = DOT_PATCH_WORDS / 4 };
    for (int i = threadIndex(); i < QUADS * (CORRELATE_TILE_HEIGHT + rows); i += DOT_THREADS)
        if (i % QUADS * 4 < CORRELATE_TILE_WIDTH / 4 + words)
            ((LOCAL uint4*)patch)[i] =
                ((GLOBAL const uint4*)(task.image +
                                       (Offset)(top + i / QUADS) * p.image.pitch))[firstWord / 4 + i % QUADS];
    for (int i = threadIndex(); i < DOT_PIECE_WORDS * rows; i += DOT_THREADS) {
        if (i % DOT_PIECE_WORDS >= words)
            continue;
        GLOBAL const uint* word =
            (GLOBAL const uint*)(task.templ + (top + i / DOT_PIECE_WORDS) * p.templ.pitch + TEMPLATE_LEAD) +
            firstWord + i % DOT_PIECE_WORDS;
        uint4 tap;
        tap.x = word[0];
        tap.y = bytesAcross(word[-1], word[0], 3);
        tap.z = bytesAcross(word[-1], word[0], 2);
        tap.w = bytesAcross(word[-1], word[0], 1);
        taps[i] = tap;
    }
}

DEVICE void addDotColumn(LOCAL const uint* patch, LOCAL const uint4* taps, int rows, uint4* sums) {
    uint ring[DOT_ROWS];
    UNROLL
    for (int i = 0; i < DOT_ROWS - 1; ++i)
        ring[i] = patch[i * DOT_PATCH_WORDS];
    UNROLL_BY(1)
    for (int top = 0; top < rows; top += DOT_ROWS) {
        UNROLL
        for (int row = 0; row < DOT_ROWS; ++row) {
            ring[(row + DOT_ROWS - 1) % DOT_ROWS] = patch[(top + row + DOT_ROWS - 1) * DOT_PATCH_WORDS];
            const uint4 tap = taps[(top + row) * DOT_PIECE_WORDS];
            UNROLL
            for (int i = 0; i < DOT_ROWS; ++i) {
                const uint word = ring[(row + i) % DOT_ROWS];
                sums[i].x = addDotOfBytes(word, tap.x, sums[i].x);
                sums[i].y = addDotOfBytes(word, tap.y, sums[i].y);
                sums[i].z = addDotOfBytes(word, tap.z, sums[i].z);
                sums[i].w = addDotOfBytes(word, tap.w, sums[i].w);
            }
        }
    }
}

KERNEL(correlateBytes, DOT_THREADS)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uint* maps, CorrelateParams p) {
    SHARED uint patch[(CORRELATE_TILE_HEIGHT + DOT_PIECE_ROWS) * DOT_PATCH_WORDS];
    SHARED uint4 taps[DOT_PIECE_ROWS * DOT_PIECE_WORDS];
    const CorrelationTask task = correlationTask(image, templ, maps, p);
    const int lane = threadIndex() % 32;
    const int firstRow = threadIndex() / 32 * DOT_ROWS;
    const bool isInMap = 4 * lane < task.columnsLeft && firstRow < task.rowsLeft;
    const int allWords = (p.templateWidth + 6) / 4;
    const int piecesAcross = (allWords + DOT_PIECE_WORDS - 1) / DOT_PIECE_WORDS;
    const int piecesDown = (task.rows + DOT_PIECE_ROWS - 1) / DOT_PIECE_ROWS;
    uint4 sums[DOT_ROWS];
    UNROLL
    for (int i = 0; i < DOT_ROWS; ++i)
        sums[i].x = sums[i].y = sums[i].z = sums[i].w = 0;
    for (int piece = 0; piece < piecesAcross * piecesDown; ++piece) {
        const int firstWord = piece % piecesAcross * DOT_PIECE_WORDS;
        const int top = piece / piecesAcross * DOT_PIECE_ROWS;
        const int words = min((int)DOT_PIECE_WORDS, allWords - firstWord);
        const int rows = min((int)DOT_PIECE_ROWS, task.rows - top);
        loadDotPiece(task, p, firstWord, words, top, rows, patch, taps);
        syncGroup();
        for (int word = 0; word < (isInMap ? words : 0); ++word)
            addDotColumn(patch + firstRow * DOT_PATCH_WORDS + lane + word, taps + word, rows, sums);
        syncGroup();
    }
    UNROLL
    for (int i = 0; i < DOT_ROWS; ++i)
        if (isInMap && firstRow + i < task.rowsLeft)
            ((GLOBAL uint4*)(task.sums + (firstRow + i) * p.sums.pitch))[lane] = sums[i];
}

END_SHARED_TYPES
