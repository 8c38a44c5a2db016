// Every stage of exact scores in one kernel, for a grey template of bytes that is one piece and has no mask.

#include "ops/templates/kernels/byte_dots.cl"
#include "ops/templates/kernels/byte_rules.cl"

/// Columns that no window of the tile covers are left as they are.
DEVICE void loadBytePatch(GLOBAL const uchar* image, WindowParams p, int left, int top, int words,
                          LOCAL uint* patch) {
    enum { AHEAD = 6 };
    const int rowWords = CORRELATE_TILE_WIDTH / 4 + words - 1;
    const int rowsAtOnce = DOT_THREADS / rowWords;
    const int column = threadIndex() % rowWords;
    const int rows =
        threadIndex() < rowsAtOnce * rowWords ? CORRELATE_TILE_HEIGHT + p.templ.pixels.height - 1 : 0;
    for (int row = threadIndex() / rowWords; row < rows; row += AHEAD * rowsAtOnce) {
        uint loaded[AHEAD];
        UNROLL
        for (int i = 0; i < AHEAD; ++i)
            loaded[i] = wordAt(image, p.image, left + 4 * column, top + row + i * rowsAtOnce, 0);
        UNROLL
        for (int i = 0; i < AHEAD; ++i)
            if (row + i * rowsAtOnce < rows)
                patch[(row + i * rowsAtOnce) * DOT_PATCH_WORDS + column] = loaded[i];
    }
}

/// Bytes of 255 where a word of a row lies in the template.
DEVICE uint coverOf(int word, int width) {
    const int bytes = word < 0 ? 0 : clamp(width - 4 * word, 0, 4);
    return bytes == 4 ? ~0U : (1U << 8 * bytes) - 1;
}

/// Also adds up the template's samples and their squares.
DEVICE void loadTaps(GLOBAL const uchar* templ, SourceImage pixels, int words, int rows, LOCAL uint4* taps,
                     LOCAL uint4* covers, LOCAL uint* totals) {
    for (int i = threadIndex(); i < words * rows; i += DOT_THREADS) {
        const int x = i % words * 4;
        const uint word = wordAt(templ, pixels, x, i / words, 0);
        taps[i / words * DOT_PIECE_WORDS + i % words] =
            tapOf(wordAt(templ, pixels, x - 4, i / words, 0), word);
        atomic_add(totals, dotOfBytes(word, 0x01010101U));
        atomic_add(totals + 1, dotOfBytes(word, word));
    }
    if (threadIndex() < words)
        covers[threadIndex()] =
            tapOf(coverOf(threadIndex() - 1, pixels.width), coverOf(threadIndex(), pixels.width));
}

DEVICE SampleSums addPatchRow(SampleSums total, LOCAL const uint* row, LOCAL const uint4* covers, int words) {
    UNROLL_BY(1)
    for (int word = 0; word < words; ++word)
        total = addCovered(total, row[word], covers[word]);
    return total;
}

DEVICE float scoreOfWindow(ScoreRules rules, uint product, uint sum, uint squares, uint count,
                           LOCAL const uint* totals) {
    if (rules.measure != MEASURE_CCOEFF)
        return scoreOfSums(rules, product, squares, totals[1], 1);
    return scoreOfSums(rules, (Long)product * count - (Long)sum * totals[0],
                       (Long)squares * count - (Long)sum * sum,
                       (Long)totals[1] * count - (Long)totals[0] * totals[0], count);
}

TUNED_KERNEL(scoreSmallTemplate, DOT_THREADS, 2)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* scores, WindowParams p,
 ScoreRules rules) {
    SHARED uint patch[(CORRELATE_TILE_HEIGHT + DOT_PIECE_ROWS) * DOT_PATCH_WORDS];
    SHARED uint4 taps[DOT_PIECE_ROWS * DOT_PIECE_WORDS];
    SHARED uint4 covers[DOT_PIECE_WORDS];
    SHARED uint totals[2];
    const int left = groupX() % p.tilesAcross * CORRELATE_TILE_WIDTH;
    const int top = groupX() / p.tilesAcross * CORRELATE_TILE_HEIGHT;
    const int height = p.templ.pixels.height;
    const int words = (p.templ.pixels.width + 6) / 4;
    const int rows = (height + DOT_ROWS - 1) / DOT_ROWS * DOT_ROWS;
    if (threadIndex() < 2)
        totals[threadIndex()] = 0;
    syncGroup();
    loadBytePatch(image, p, left - p.left, top - p.top, words, patch);
    loadTaps(templ, p.templ.pixels, words, rows, taps, covers, totals);
    syncGroup();

    const int x = left + threadIndex() % 32 * 4;
    const int y = top + threadIndex() / 32 * DOT_ROWS;
    if (x >= p.map.width || y >= p.map.height)
        return;
    LOCAL const uint* own = patch + (y - top) * DOT_PATCH_WORDS + threadIndex() % 32;
    uint4 products[DOT_ROWS];
    UNROLL
    for (int i = 0; i < DOT_ROWS; ++i)
        products[i] = fourZeros();
    for (int word = 0; word < words; ++word)
        addDotColumn(own + word, taps + word, rows, products);

    const int summedWords = rules.measure != MEASURE_CCORR || rules.isNormed ? words : 0;
    const uint count = p.templ.pixels.width * height;
    SampleSums entered = {fourZeros(), fourZeros()};
    SampleSums gone = entered;
    for (int row = 0; row < height - 1; ++row)
        entered = addPatchRow(entered, own + row * DOT_PATCH_WORDS, covers, summedWords);
    UNROLL_BY(1)
    for (int row = 0; row < min((int)DOT_ROWS, p.map.height - y); ++row) {
        entered = addPatchRow(entered, own + (row + height - 1) * DOT_PATCH_WORDS, covers, summedWords);
        const uint4 sums = differenceOf(entered.sums, gone.sums);
        const uint4 squares = differenceOf(entered.squares, gone.squares);
        float4 four;
        four.x = scoreOfWindow(rules, products[0].x, sums.x, squares.x, count, totals);
        four.y = scoreOfWindow(rules, products[0].y, sums.y, squares.y, count, totals);
        four.z = scoreOfWindow(rules, products[0].z, sums.z, squares.z, count, totals);
        four.w = scoreOfWindow(rules, products[0].w, sums.w, squares.w, count, totals);
        storeFour(scores, p.map, x, y + row, four);
        gone = addPatchRow(gone, own + row * DOT_PATCH_WORDS, covers, summedWords);
        // Moved up, because an index that varies would put them in memory.
        UNROLL
        for (int i = 1; i < DOT_ROWS; ++i)
            products[i - 1] = products[i];
    }
}
