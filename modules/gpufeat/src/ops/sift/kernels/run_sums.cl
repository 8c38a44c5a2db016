#pragma once

// A thread filters a run of 16 pixels along a line. The samples slide through a ring of registers, so one
// loop serves every radius and loads a sample for every 16 products.

#include "ops/sift/kernels/sources.cl"

enum { ROW_SUMS_PITCH = BLUR_TILE_WIDTH + 4 }; // which keeps 8 rows on different banks

/// The kinds of line. Each use names a constant one, so only its code is compiled there.
enum {
    SOURCE_ROW,
    MIRRORED_SOURCE_ROW,
    ENLARGED_SOURCE_ROW, // and then mirrored
    SUMS_COLUMN,
    ENLARGED_SUMS_COLUMN,
};

typedef struct {
    GLOBAL const float* row;
    LOCAL const float* column;
    MirroredWalk walk;
    int length; // before it is enlarged
    int isCentred;
    int firstRow; // that `column` has; the others count as 0
    int rowCount;
} Line;

DEVICE float sumInColumn(const Line* line, int row) {
    row -= line->firstRow;
    const bool isHeld = (uint)row < (uint)line->rowCount;
    const float sum = line->column[(isHeld ? row : 0) * ROW_SUMS_PITCH];
    return isHeld ? sum : 0.0f;
}

/// Moves on by a sample, and reads it if it `isNeeded`.
DEVICE float nextSample(int kind, Line* line, bool isNeeded) {
    if (kind == SOURCE_ROW) {
        line->row += SOURCE_BAND;
        return isNeeded ? line->row[-SOURCE_BAND] : 0.0f;
    }
    if (kind == SUMS_COLUMN) {
        line->column += ROW_SUMS_PITCH;
        return isNeeded ? line->column[-ROW_SUMS_PITCH] : 0.0f;
    }
    const int index = nextIndex(&line->walk);
    if (kind == MIRRORED_SOURCE_ROW)
        return line->row[(uint)(index * SOURCE_BAND)];
    const Between at = betweenAt(2 * index - line->isCentred, 2, line->length);
    if (kind == ENLARGED_SOURCE_ROW)
        return blend(line->row[(uint)(at.first * SOURCE_BAND)], line->row[(uint)(at.second * SOURCE_BAND)],
                     at.share);
    return blend(sumInColumn(line, at.first), sumInColumn(line, at.second), at.share);
}

DEVICE void loadWeights(int phases, GLOBAL const float* from, float* to) {
    UNROLL
    for (int i = 0; i < phases; ++i) {
        const float4 quad = ((GLOBAL const float4*)from)[i];
        to[4 * i] = quad.x;
        to[4 * i + 1] = quad.y;
        to[4 * i + 2] = quad.z;
        to[4 * i + 3] = quad.w;
    }
}

/// Adds one tap to every sum. The run's first sample for it is at `first` in the ring.
DEVICE void addTap(int phases, const float* weights, const float* ring, int first, int ringSize,
                   float* sums) {
    UNROLL
    for (int phase = 0; phase < phases; ++phase) {
        UNROLL
        for (int i = 0; i < BLUR_RUN / phases; ++i)
            sums[i * phases + phase] =
                fma(weights[phase], ring[(first + i) % ringSize], sums[i * phases + phase]);
    }
}

/// Sums `quads` quads of taps. `kind` and `phases` are constants.
/// @param hasFirstTap False at the start of a filter, whose first weight is only padding.
DEVICE void sumTaps(int kind, int phases, Line line, GLOBAL const float* weightTable, int quads,
                    bool hasFirstTap, float* sums) {
    const int span = BLUR_RUN / phases;
    const int ringSize = span + 4;
    float ring[BLUR_RUN + 4];
    float weights[8];
    loadWeights(phases, weightTable, weights);
    UNROLL
    for (int i = 0; i < span + 3; ++i)
        ring[i] = nextSample(kind, &line, i > 0 || hasFirstTap);
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i)
        sums[i] = weights[phases + i % phases] * ring[1 + i / phases];
    if (hasFirstTap)
        addTap(phases, weights, ring, 0, ringSize, sums);
    addTap(phases, weights + 2 * phases, ring, 2, ringSize, sums);
    addTap(phases, weights + 3 * phases, ring, 3, ringSize, sums);
    UNROLL_BY(1)
    while (true) {
        UNROLL
        for (int first = 4; first <= ringSize; first += 4) {
            if (--quads == 0)
                return;
            weightTable += 4 * phases;
            loadWeights(phases, weightTable, weights);
            UNROLL
            for (int i = 0; i < 4; ++i)
                ring[(first + span - 1 + i) % ringSize] = nextSample(kind, &line, true);
            UNROLL
            for (int k = 0; k < 4; ++k)
                addTap(phases, weights + k * phases, ring, first + k, ringSize, sums);
        }
    }
}

/// What the weights leave out: the samples under the centre, which is that many taps along the line.
DEVICE void addCentres(int kind, int phases, Line line, int tap, float* sums) {
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i)
        sums[i] += kind == SOURCE_ROW ? line.row[(tap + i / phases) * SOURCE_BAND]
                                      : line.column[(tap + i / phases) * ROW_SUMS_PITCH];
}

/// A whole filter of one phase, for a line near an edge. Its samples take long code to find, so this loop is
/// not unrolled, and moves them along the registers instead.
DEVICE void sumEdgeTaps(int kind, Line line, GLOBAL const float* weightTable, int quads, float* sums) {
    float window[BLUR_RUN + 3];
    nextSample(kind, &line, false);
    window[4] = 0.0f;
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i)
        sums[i] = 0.0f;
    UNROLL
    for (int i = 5; i < BLUR_RUN + 3; ++i)
        window[i] = nextSample(kind, &line, true);
    UNROLL_BY(1)
    for (; quads > 0; --quads, weightTable += 4) {
        float weights[4];
        loadWeights(1, weightTable, weights);
        UNROLL
        for (int i = 0; i < BLUR_RUN + 3; ++i)
            window[i] = i < BLUR_RUN - 1 ? window[i + 4] : nextSample(kind, &line, true);
        UNROLL
        for (int k = 0; k < 4; ++k)
            addTap(1, weights + k, window, k, BLUR_RUN + 3, sums);
    }
}
