// The vertical half of the windows' sums. A thread slides four columns down a strip of rows.

#include "ops/templates/kernels/byte_dots.cl"

DEVICE SampleSums withRow(SampleSums columns, uint word) {
    uint4 eachByte;
    eachByte.x = 0xFFU;
    eachByte.y = 0xFF00U;
    eachByte.z = 0xFF0000U;
    eachByte.w = 0xFF000000U;
    return addCovered(columns, word, eachByte);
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
    SampleSums entered = {fourZeros(), fourZeros()};
    SampleSums left = entered;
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
