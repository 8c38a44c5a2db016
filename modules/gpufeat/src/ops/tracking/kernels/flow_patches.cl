#pragma once

// A run of a window's samples at a position between pixels, with OpenCV's weights of 14 bits.

#include "ops/tracking/kernels/flow.h"
#include "primitives/numbers/kernels/rounding.cl"

typedef struct {
    int first; // the sample at the window's top left corner
    int weights[4];
} WindowPlace;

/// Whether a window with that corner has any pixel in the level. False for NaN.
DEVICE bool touchesLevel(float2 corner, FlowLevel level, FlowParams p) {
    return (corner.x >= (float)-p.windowWidth) & (corner.x < (float)level.width) &
           (corner.y >= (float)-p.windowHeight) & (corner.y < (float)level.height);
}

DEVICE WindowPlace windowPlaceOf(float2 corner, FlowLevel level, int channels) {
    const float left = floor(corner.x);
    const float top = floor(corner.y);
    const float a = corner.x - left;
    const float b = corner.y - top;
    WindowPlace place = {level.origin + (int)top * level.pitch + (int)left * channels,
                         {roundSmall((1.0f - a) * (1.0f - b) * 0x1p14f), roundSmall(a * (1.0f - b) * 0x1p14f),
                          roundSmall((1.0f - a) * b * 0x1p14f), 0}};
    place.weights[3] = (1 << 14) - place.weights[0] - place.weights[1] - place.weights[2];
    return place;
}

/// Samples `at` to `at + 11`, in three words.
DEVICE void loadSamples(GLOBAL const uchar* samples, uint at, int channels, uint* words) {
    GLOBAL const uint* from = (GLOBAL const uint*)samples + at / 4;
    const uint loaded[4] = {from[0], from[1], from[2], channels == 1 ? 0 : from[3]};
    UNROLL
    for (int i = 0; i < 3; ++i)
        words[i] = bytesAcross(loaded[i], loaded[i + 1], at % 4);
}

/// In 32nds of a grey level.
DEVICE void interpolateRun(GLOBAL const uchar* samples, WindowPlace place, int offset, int pitch,
                           int channels, int* values) {
    UNROLL
    for (int i = 0; i < FLOW_RUN; ++i)
        values[i] = 1 << 8;
    UNROLL
    for (int row = 0; row < 2; ++row) {
        uint own[3];
        loadSamples(samples, place.first + offset + row * pitch, channels, own);
        const uint next[2] = {channels == 4 ? own[1] : bytesAcross(own[0], own[1], channels),
                              channels == 4 ? own[2] : bytesAcross(own[1], own[2], channels)};
        const uint weights =
            pickBytes((uint)place.weights[2 * row], (uint)place.weights[2 * row + 1], 0x5410);
        UNROLL
        for (int i = 0; i < FLOW_RUN; ++i) {
            // Each half of the word has a sample and the one to its right.
            const uint pairs = channels == 1 ? (i % 2 == 0 ? own[i / 4] : next[i / 4])
                                             : pickBytes(own[i / 4], next[i / 4], 0x6240 + i % 2 * 0x1111);
            values[i] = addDotOfShorts(weights, pairs, i % 4 >= 2, values[i]);
        }
    }
    UNROLL
    for (int i = 0; i < FLOW_RUN; ++i)
        values[i] >>= 9;
}

/// A run of the window in the first image.
typedef struct {
    int values[FLOW_RUN];
    int dx[FLOW_RUN];
    int dy[FLOW_RUN];
} PatchRun;

DEVICE PatchRun patchRunAt(GLOBAL const uchar* samples, Offset derivatives, WindowPlace place, int offset,
                           int pitch, int channels) {
    PatchRun run;
    interpolateRun(samples, place, offset, pitch, channels, run.values);
    GLOBAL const int* pairs = (GLOBAL const int*)(samples + derivatives) + (place.first + offset);
    UNROLL
    for (int i = 0; i < FLOW_RUN; ++i) {
        int dx = 1 << 13;
        int dy = 1 << 13;
        UNROLL
        for (int corner = 0; corner < 4; ++corner) {
            const int pair = pairs[i + corner / 2 * pitch + corner % 2 * channels];
            dx += place.weights[corner] * (short)pair;
            dy += place.weights[corner] * (pair >> 16);
        }
        run.dx[i] = dx >> 14;
        run.dy[i] = dy >> 14;
    }
    return run;
}
