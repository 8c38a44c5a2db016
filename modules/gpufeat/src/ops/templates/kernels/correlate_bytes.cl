// Exact sums of products of bytes, for a template of any size, which passes through in pieces.

#include "ops/templates/kernels/byte_dots.cl"
#include "ops/templates/kernels/correlation_task.cl"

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
        taps[i] = tapOf(word[-1], word[0]);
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
        sums[i] = fourZeros();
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
