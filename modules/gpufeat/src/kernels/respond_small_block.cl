// Corner responses for blocks of 2 and 3 and derivatives of 3 taps, in registers alone: a thread slides down
// 4 columns. Both sides of the image are 2 or more.

#include "kernels/corner_measure.cl"

BEGIN_SHARED_TYPES

// A thread's 4 responses need 6 gradients and 8 samples across.
enum { SLID_GRADIENTS = 6, SLID_SAMPLES = 8 };

typedef struct {
    float at[SLID_SAMPLES];
} SlidSamples;

typedef struct {
    Moments at[4];
} SlidSums;

/// What stands one step outside the image, given the values on its edge and one step inside.
DEVICE float beyondEdge(float edge, float inside, int border) {
    return border == EDGE_CONSTANT ? 0.0f : border == EDGE_REFLECT_101 ? inside : edge;
}

DEVICE Moments momentsBeyondEdge(Moments edge, Moments inside, int border) {
    return momentsOf(beyondEdge(edge.xx, inside.xx, border), beyondEdge(edge.xy, inside.xy, border),
                     beyondEdge(edge.yy, inside.yy, border));
}

/// The source's index for one of the image's, or -1 for 0. Those more than a step outside are never used.
DEVICE int slidIndex(int index, int length, int border) {
    if ((uint)index < (uint)length)
        return index;
    const int inwards = border == EDGE_REFLECT_101;
    return border == EDGE_CONSTANT ? -1 : index < 0 ? inwards : length - 1 - inwards;
}

DEVICE SlidSamples loadSlidSamples(GLOBAL const uchar* source, ResponseParams p, int x, int y, bool isFloat,
                                   bool isInner) {
    const int rowIndex = isInner ? p.top + y : slidIndex(p.top + y, p.sourceHeight, p.border);
    GLOBAL const uchar* row = source + p.source.offset + (uint)max(rowIndex, 0) * p.source.step;
    GLOBAL const uchar* first = row + (Long)(p.left + x - 2) * (isFloat ? 4 : 1);
    SlidSamples samples;
    UNROLL
    for (int i = 0; i < SLID_SAMPLES; ++i) {
        const int column = slidIndex(p.left + x - 2 + i, p.sourceWidth, p.border);
        if (isInner)
            samples.at[i] = responseSample(first, i, isFloat);
        else
            samples.at[i] = (rowIndex | column) < 0 ? 0.0f : responseSample(row, column, isFloat);
    }
    return samples;
}

DEVICE float smoothThree(float before, float middle, float after, ResponseParams p) {
    return fma(p.smoothing[1], middle, p.smoothing[0] * (before + after));
}

/// The products of one row's gradients, summed across each block.
DEVICE SlidSums sumAcross(SlidSamples above, SlidSamples middle, SlidSamples below, ResponseParams p, int x,
                          int blockSize, bool isInner) {
    float dx[SLID_GRADIENTS];
    float dy[SLID_GRADIENTS];
    UNROLL
    for (int i = 0; i < SLID_GRADIENTS; ++i) {
        dx[i] = smoothThree(above.at[i + 2] - above.at[i], middle.at[i + 2] - middle.at[i],
                            below.at[i + 2] - below.at[i], p);
        dy[i] = smoothThree(below.at[i] - above.at[i], below.at[i + 1] - above.at[i + 1],
                            below.at[i + 2] - above.at[i + 2], p);
    }
    if (!isInner && x == 0) {
        dx[0] = beyondEdge(dx[1], dx[2], p.border);
        dy[0] = beyondEdge(dy[1], dy[2], p.border);
    }
    UNROLL
    for (int i = 2; i < SLID_GRADIENTS; ++i)
        if (!isInner && blockSize == 3 && x - 1 + i == p.width) {
            dx[i] = beyondEdge(dx[i - 1], dx[i - 2], p.border);
            dy[i] = beyondEdge(dy[i - 1], dy[i - 2], p.border);
        }
    SlidSums sums;
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        // What the blocks of two neighbours have in common.
        Moments shared = momentsOf(dx[i + 1] * dx[i + 1], dx[i + 1] * dy[i + 1], dy[i + 1] * dy[i + 1]);
        if (blockSize == 3)
            shared = addGradient(shared, dx[i + 2], dy[i + 2]);
        sums.at[i] = addGradient(shared, dx[i], dy[i]);
        sums.at[i + 1] = addGradient(shared, dx[i + blockSize], dy[i + blockSize]);
    }
    return sums;
}

DEVICE void respondToRow(GLOBAL uchar* output, SlidSums above, SlidSums middle, SlidSums below,
                         ResponseParams p, int x, int y, int blockSize, bool isInner) {
    Moments sums[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        if (!isInner && y == 0)
            above.at[i] = momentsBeyondEdge(middle.at[i], below.at[i], p.border);
        if (!isInner && y == p.height - 1)
            below.at[i] = momentsBeyondEdge(middle.at[i], above.at[i], p.border);
        sums[i] = addMoments(above.at[i], middle.at[i]);
        if (blockSize == 3)
            sums[i] = addMoments(sums[i], below.at[i]);
    }
    float responses[4];
    if (p.measure == MEASURE_HARRIS) {
        UNROLL
        for (int i = 0; i < 4; ++i)
            responses[i] = harrisOf(sums[i], p.scale, p.k);
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i)
            responses[i] = minEigenvalueOf(sums[i], p.scale);
    }
    GLOBAL float* to = responseRow(output, p.outputs[0], y) + x;
    if ((p.outputs[0].offset | p.outputs[0].step) % 16 == 0 && (isInner || x + 4 <= p.width)) {
        const float4 quad = {responses[0], responses[1], responses[2], responses[3]};
        *(GLOBAL float4*)to = quad;
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i)
            if (isInner || x + i < p.width)
                to[i] = responses[i];
    }
}

DEVICE void slideDown(GLOBAL const uchar* source, GLOBAL uchar* output, ResponseParams p, int x, int top,
                      int blockSize, bool isFloat, bool isInner) {
    // The last rows loaded, and the last two rows of sums. Loads run a row ahead of their use.
    SlidSamples rows[5];
    UNROLL
    for (int i = 0; i < 5; ++i)
        rows[i] = loadSlidSamples(source, p, x, top - 2 + i, isFloat, isInner);
    SlidSums above = sumAcross(rows[0], rows[1], rows[2], p, x, blockSize, isInner);
    SlidSums middle = sumAcross(rows[1], rows[2], rows[3], p, x, blockSize, isInner);
    UNROLL_BY(4)
    for (int i = 0; i < RESPONSE_STRIP_HEIGHT; ++i) {
        const int y = top + i;
        const SlidSamples next = loadSlidSamples(source, p, x, y + 3, isFloat, isInner);
        const SlidSums below = sumAcross(rows[2], rows[3], rows[4], p, x, blockSize, isInner);
        if (isInner || y < p.height)
            respondToRow(output, above, middle, below, p, x, y, blockSize, isInner);
        rows[2] = rows[3];
        rows[3] = rows[4];
        rows[4] = next;
        above = middle;
        middle = below;
    }
}

DEVICE void respondInStrips(GLOBAL const uchar* source, GLOBAL uchar* output, ResponseParams p, int blockSize,
                            bool isFloat) {
    const int left = groupX() % p.tilesAcross * RESPONSE_STRIP_WIDTH;
    const int top = (groupX() / p.tilesAcross * RESPONSE_STRIPS + threadIndex() / 32) * RESPONSE_STRIP_HEIGHT;
    const int x = left + threadIndex() % 32 * 4;
    if (left > 0 && top > 0 && left + RESPONSE_STRIP_WIDTH + 2 <= p.width &&
        top + RESPONSE_STRIP_HEIGHT + 3 <= p.height)
        slideDown(source, output, p, x, top, blockSize, isFloat, true);
    else if (x < p.width && top < p.height)
        slideDown(source, output, p, x, top, blockSize, isFloat, false);
}

#define SMALL_BLOCK_KERNEL(name, blockSize, isFloat)                                                         \
    KERNEL(name, 32 * RESPONSE_STRIPS)(GLOBAL const uchar* source, GLOBAL uchar* output, ResponseParams p) { \
        respondInStrips(source, output, p, blockSize, isFloat);                                              \
    }
SMALL_BLOCK_KERNEL(respondBytes2, 2, false)
SMALL_BLOCK_KERNEL(respondBytes3, 3, false)
SMALL_BLOCK_KERNEL(respondFloats2, 2, true)
SMALL_BLOCK_KERNEL(respondFloats3, 3, true)

END_SHARED_TYPES
