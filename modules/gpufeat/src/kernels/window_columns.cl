// The vertical half of the windows' sums. A thread slides four columns down a strip of rows.

#include "kernels/byte_scores.h"

BEGIN_SHARED_TYPES

/// Adds each byte of `word` times that of `factors` to a sum of its own.
DEVICE uint4 addEachProduct(uint4 sums, uint word, uint factors) {
    sums.x = addDotOfBytes(word, factors & 0xFFU, sums.x);
    sums.y = addDotOfBytes(word, factors & 0xFF00U, sums.y);
    sums.z = addDotOfBytes(word, factors & 0xFF0000U, sums.z);
    sums.w = addDotOfBytes(word, factors & 0xFF000000U, sums.w);
    return sums;
}

DEVICE uint4 differenceOf(uint4 a, uint4 b) {
    a.x -= b.x;
    a.y -= b.y;
    a.z -= b.z;
    a.w -= b.w;
    return a;
}

typedef struct {
    uint4 sums;
    uint4 squares;
} ColumnSums;

DEVICE ColumnSums withRow(ColumnSums columns, uint word) {
    columns.sums = addEachProduct(columns.sums, word, 0x01010101U);
    columns.squares = addEachProduct(columns.squares, word, word);
    return columns;
}

/// The grid's second axis is the channel.
KERNEL(sumWindowColumns, WINDOW_COLUMNS_THREADS)
(GLOBAL const uint* image, GLOBAL uint4* columns, WindowColumnsParams p) {
    enum { AHEAD = 8 };
    const uint words = p.image.pitch / 4;
    const uint index = groupX() * WINDOW_COLUMNS_THREADS + threadIndex();
    const int top = index / words * p.stripRows;
    if (top >= p.columns.rows)
        return;
    const Offset first = (Offset)top * words + index % words;
    GLOBAL const uint* leaving = image + (groupY() * (p.image.area / 4) + first);
    GLOBAL const uint* entering = leaving;
    GLOBAL uint4* target = columns + (groupY() * (p.columns.area / 4) + first);
    ColumnSums entered;
    entered.sums.x = entered.sums.y = entered.sums.z = entered.sums.w = 0;
    entered.squares = entered.sums;
    ColumnSums left = entered;
    for (int rowsToGo = p.height - 1; rowsToGo > 0; rowsToGo -= 4 * AHEAD) {
        uint loaded[4 * AHEAD];
        UNROLL
        for (int i = 0; i < 4 * AHEAD; ++i)
            loaded[i] = i < rowsToGo ? entering[i * words] : 0;
        UNROLL
        for (int i = 0; i < 4 * AHEAD; ++i)
            entered = withRow(entered, loaded[i]);
        entering += min(rowsToGo, 4 * AHEAD) * words;
    }
    for (int rowsToGo = min(p.stripRows, p.columns.rows - top); rowsToGo > 0; rowsToGo -= AHEAD) {
        uint last[AHEAD];
        uint oldest[AHEAD];
        UNROLL
        for (int i = 0; i < AHEAD; ++i, entering += words, leaving += words) {
            last[i] = i < rowsToGo ? *entering : 0;
            oldest[i] = i < rowsToGo ? *leaving : 0;
        }
        UNROLL
        for (int i = 0; i < AHEAD; ++i, target += words) {
            entered = withRow(entered, last[i]);
            if (i < rowsToGo && p.sumPlanes > 0)
                *target = differenceOf(entered.sums, left.sums);
            if (i < rowsToGo && p.hasSquares)
                target[p.sumPlanes * (p.columns.area / 4)] = differenceOf(entered.squares, left.squares);
            left = withRow(left, oldest[i]);
        }
    }
}

END_SHARED_TYPES
