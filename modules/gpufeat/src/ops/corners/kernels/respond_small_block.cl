// Corner responses for blocks of 2 and 3, with Sobel's or Scharr's 3 taps. A group loads a tile of samples,
// and each thread slides down 4 columns of it with all else in registers. Both sides of the image are 2 or
// more.

#include "ops/corners/kernels/response_tile.cl"

// A thread's 4 responses need 6 gradients and 8 samples across.
enum { SLID_GRADIENTS = 6, SLID_SAMPLES = 8 };
typedef struct {
    float at[SLID_SAMPLES];
} SlidSamples;

/// What stands one step outside the image, given the values on its edge and one step inside.
DEVICE float beyondEdge(float edge, float inside, int border) {
    return border == EDGE_CONSTANT ? 0.0f : border == EDGE_REFLECT_101 ? inside : edge;
}

DEVICE SlidSamples slidSamplesAt(LOCAL const float* first) {
    const float2 before = ((LOCAL const float2*)first)[-1];
    const float4 own = *(LOCAL const float4*)first;
    const float2 after = ((LOCAL const float2*)first)[2];
    const SlidSamples samples = {{before.x, before.y, own.x, own.y, own.z, own.w, after.x, after.y}};
    return samples;
}

DEVICE float smoothThree(float before, float middle, float after, ResponseParams p) {
    return fma(p.smoothing[0], middle, before + after);
}

/// The products of one row's gradients, summed across each block.
DEVICE MomentQuad sumAcross(SlidSamples above, SlidSamples middle, SlidSamples below, ResponseParams p, int x,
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
    if (!isInner && (x == 0 || x + 4 >= p.width)) {
        if (x == 0) {
            dx[0] = beyondEdge(dx[1], dx[2], p.border);
            dy[0] = beyondEdge(dy[1], dy[2], p.border);
        }
        UNROLL
        for (int i = 2; i < SLID_GRADIENTS; ++i)
            if (blockSize == 3 && x - 1 + i == p.width) {
                dx[i] = beyondEdge(dx[i - 1], dx[i - 2], p.border);
                dy[i] = beyondEdge(dy[i - 1], dy[i - 2], p.border);
            }
    }
    MomentQuad sums;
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

DEVICE float4 responsesOfRow(const Moments* sums, ResponseParams p) {
    // Up to a contrast of 1e8 so few products cannot overflow, so one scaling of the result is enough.
    float responses[4];
    if (p.measure == MEASURE_HARRIS) {
        UNROLL
        for (int i = 0; i < 4; ++i)
            responses[i] = harrisOf(sums[i], p.k) * (p.scale * p.scale);
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i)
            responses[i] = twiceMinEigenvalueOf(sums[i]) * (0.5f * p.scale);
    }
    return quadOf(responses);
}

DEVICE MomentQuad sumsBeyondEdge(MomentQuad edge, MomentQuad inside, int border) {
    UNROLL
    for (int i = 0; i < 4; ++i)
        edge.at[i] = momentsOf(beyondEdge(edge.at[i].xx, inside.at[i].xx, border),
                               beyondEdge(edge.at[i].xy, inside.at[i].xy, border),
                               beyondEdge(edge.at[i].yy, inside.at[i].yy, border));
    return edge;
}

/// What a thread carries down its strip: the last rows of samples, and the sums across for the rows from
/// the one above a pair to the one below it.
typedef struct {
    SlidSamples rows[4];
    MomentQuad sums[4];
    GLOBAL uchar* to;
} Slide;

/// Two rows of responses, whose blocks have rows in common. `samples` are the two new rows that they need.
DEVICE void respondToPair(Slide* slide, LOCAL const float* samples, ResponseParams p, int x, int y,
                          int blockSize, bool isInner) {
    SlidSamples* rows = slide->rows;
    MomentQuad* sums = slide->sums;
    UNROLL
    for (int i = 0; i < 2; ++i) {
        rows[i] = rows[i + 2];
        rows[i + 2] = slidSamplesAt(samples + i * SLID_PITCH);
        sums[i] = sums[i + 2];
    }
    sums[2] = sumAcross(rows[0], rows[1], rows[2], p, x, blockSize, isInner);
    sums[3] = sumAcross(rows[1], rows[2], rows[3], p, x, blockSize, isInner);
    if (!isInner && y == 0)
        sums[0] = sumsBeyondEdge(sums[1], sums[2], p.border);
    if (!isInner && blockSize == 3 && y + 2 >= p.height) {
        if (y + 1 == p.height)
            sums[2] = sumsBeyondEdge(sums[1], sums[0], p.border);
        sums[3] = sumsBeyondEdge(sums[2], sums[1], p.border);
    }
    Moments upper[4];
    Moments lower[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const Moments shared = blockSize == 3 ? addMoments(sums[1].at[i], sums[2].at[i]) : sums[1].at[i];
        upper[i] = addMoments(shared, sums[0].at[i]);
        lower[i] = addMoments(shared, sums[blockSize].at[i]);
    }
    const bool isWhole = isInner || (takesQuads(p.outputs[0]) && x + 4 <= p.width);
    storeResponses(slide->to, responsesOfRow(upper, p), p, x, isWhole);
    if (isInner || y + 1 < p.height)
        storeResponses(slide->to + p.outputs[0].step, responsesOfRow(lower, p), p, x, isWhole);
    slide->to += 2 * p.outputs[0].step;
}

DEVICE void slideDown(LOCAL const float* samples, GLOBAL uchar* output, ResponseParams p, int x, int top,
                      int blockSize, bool isInner) {
    Slide slide;
    UNROLL
    for (int i = 0; i < 4; ++i)
        slide.rows[i] = slidSamplesAt(samples + i * SLID_PITCH);
    UNROLL
    for (int i = 0; i < 2; ++i)
        slide.sums[i + 2] =
            sumAcross(slide.rows[i], slide.rows[i + 1], slide.rows[i + 2], p, x, blockSize, isInner);
    slide.to = responseAt(output, p.outputs[0], x, top);
    if (isInner) {
        UNROLL
        for (int y = 0; y < RESPONSE_STRIP_HEIGHT; y += 2)
            respondToPair(&slide, samples + (y + 4) * SLID_PITCH, p, x, top + y, blockSize, true);
    } else {
        UNROLL_BY(1) // Few strips come here, and short code is quicker to fetch.
        for (int y = 0; y < min(p.height - top, (int)RESPONSE_STRIP_HEIGHT); y += 2)
            respondToPair(&slide, samples + (y + 4) * SLID_PITCH, p, x, top + y, blockSize, false);
    }
}

DEVICE void respondInStrips(GLOBAL const uchar* source, GLOBAL uchar* output, ResponseParams p,
                            LOCAL float* tile, int blockSize, bool isFloat) {
    const int left = groupX() % p.tilesAcross * RESPONSE_STRIP_WIDTH;
    const int top = groupX() / p.tilesAcross * RESPONSE_STRIPS * RESPONSE_STRIP_HEIGHT;
    loadSlidTile(tile, source, p, left, top, isFloat);
    syncGroup();
    const int x = threadIndex() % 32 * 4;
    const int y = threadIndex() / 32 * RESPONSE_STRIP_HEIGHT;

    LOCAL const float* samples = tile + y * SLID_PITCH + SLID_MARGIN + x;
    // Away from the edges a strip has a version without their tests.
    if (left > 0 && top + y > 0 && left + RESPONSE_STRIP_WIDTH < p.width &&
        top + y + RESPONSE_STRIP_HEIGHT < p.height && takesQuads(p.outputs[0]))
        slideDown(samples, output, p, left + x, top + y, blockSize, true);
    else if (left + x < p.width && top + y < p.height)
        slideDown(samples, output, p, left + x, top + y, blockSize, false);
}

#define SMALL_BLOCK_KERNEL(name, blockSize, isFloat)                                                         \
    TUNED_KERNEL(name, SLID_THREADS, 4)(GLOBAL const uchar* source, GLOBAL uchar* output,                    \
                                        ResponseParams p) {                                                  \
        SHARED float tile[SLID_ROWS * SLID_PITCH];                                                           \
        respondInStrips(source, output, p, tile, blockSize, isFloat);                                        \
    }
SMALL_BLOCK_KERNEL(respondBytes2, 2, false)
SMALL_BLOCK_KERNEL(respondBytes3, 3, false)
SMALL_BLOCK_KERNEL(respondFloats2, 2, true)
SMALL_BLOCK_KERNEL(respondFloats3, 3, true)
