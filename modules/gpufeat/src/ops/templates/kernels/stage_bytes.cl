// From a caller's 8-bit image or template to aligned planes, which later stages read with no tests of bounds.

#include "ops/templates/kernels/byte_rules.cl"

DEVICE uint byteOf(uint word, int index) { return word >> 8 * index & 255; }

KERNEL(stageImageBytes, STAGE_THREADS)(GLOBAL const uchar* image, GLOBAL uint* planes, ImageStageParams p) {
    const uint words = p.planes.pitch / 4;
    const uint index = groupX() * STAGE_THREADS + threadIndex();
    const int top = index / words * STAGE_ROWS;
    if (top >= p.planes.rows)
        return;
    GLOBAL uint* target = planes + ((Offset)top * words + index % words);
    uint squares[STAGE_ROWS][4] = {{0}};
    for (int channel = 0; channel < p.image.channels; ++channel, target += p.planes.area / 4) {
        uint loaded[STAGE_ROWS];
        UNROLL
        for (int row = 0; row < STAGE_ROWS; ++row)
            loaded[row] = wordAt(image, p.image, index % words * 4 - p.left, top + row - p.top, channel);
        UNROLL
        for (int row = 0; row < STAGE_ROWS; ++row) {
            target[row * words] = loaded[row];
            UNROLL
            for (int i = 0; i < 4; ++i)
                squares[row][i] = addDotOfBytes(loaded[row] & 255U << 8 * i, loaded[row], squares[row][i]);
        }
    }
    for (int digit = 0; digit < p.squareBytes; ++digit, target += p.planes.area / 4) {
        UNROLL
        for (int row = 0; row < STAGE_ROWS; ++row)
            target[row * words] = byteOf(squares[row][0], digit) | byteOf(squares[row][1], digit) << 8 |
                                  byteOf(squares[row][2], digit) << 16 | byteOf(squares[row][3], digit) << 24;
    }
}

KERNEL(stageTemplateBytes, STAGE_THREADS)
(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL uint* staged, SourceTemplate templ,
 Planes planes) {
    SHARED uint totals[TOTAL_KINDS];
    if (threadIndex() < TOTAL_KINDS)
        totals[threadIndex()] = 0;
    syncGroup();
    const uint words = planes.pitch / 4;
    const uint planeWords = words * planes.rows;
    GLOBAL uint* target = staged + TOTALS_BYTES / 4;
    uint own[TOTAL_KINDS] = {0};
    uint squares = 0;
    for (uint index = groupX() * STAGE_THREADS + threadIndex(); index < planeWords;
         index += TEMPLATE_GROUPS * STAGE_THREADS) {
        const int x = index % words * 4 - TEMPLATE_LEAD;
        const int y = index / words;
        uint ones = 0;
        UNROLL
        for (int i = 0; i < 4; ++i)
            ones |= (maskAt(mask, templ, x + i, y, 0) != 0.0f ? 1U : 0U) << 8 * i;
        UNROLL
        for (int channel = 0; channel < 4; ++channel) {
            if (channel >= templ.pixels.channels)
                break;
            const uint word = wordAt(pixels, templ.pixels, x, y, channel) & 255 * ones;
            target[channel * planeWords + index] = word;
            own[channel] = addDotOfBytes(word, ones, own[channel]);
            squares = addDotOfBytes(word, word, squares);
        }
        target[templ.pixels.channels * planeWords + index] = ones;
        own[TOTAL_COUNT] += popcount(ones);
    }
    own[TOTAL_LOW_SQUARES] = squares & 0xFFFF;
    own[TOTAL_HIGH_SQUARES] = squares >> 16;
    UNROLL
    for (int kind = 0; kind < TOTAL_KINDS; ++kind)
        if (own[kind] != 0)
            atomic_add(totals + kind, own[kind]);
    syncGroup();
    if (threadIndex() < TOTAL_KINDS)
        staged[threadIndex() * TEMPLATE_GROUPS + groupX()] = totals[threadIndex()];
}
