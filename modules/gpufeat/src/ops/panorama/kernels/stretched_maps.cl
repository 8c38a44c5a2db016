#pragma once

#include "ops/panorama/kernels/gains.h"
#include "primitives/numbers/kernels/rounding.cl"

/// The two elements of a map that a pixel lies between, along one axis.
typedef struct {
    int before, after;
    float share; // of the second
} MapTaps;

DEVICE MapTaps mapTapsAt(int pixel, float scale, int length) {
    const float place = fmin(fmax(fma((float)pixel + 0.5f, scale, -0.5f), 0.0f), (float)(length - 1));
    const MapTaps taps = {(int)place, min((int)place + 1, length - 1), place - floor(place)};
    return taps;
}

DEVICE float mixed(float first, float second, float share) { return fma(second - first, share, first); }

DEVICE float4 mixedColours(float4 a, float4 b, float share) {
    const float4 result = {mixed(a.x, b.x, share), mixed(a.y, b.y, share), mixed(a.z, b.z, share), 0.0f};
    return result;
}

/// The gains above and below a pixel. A thread that goes down a column seldom needs new ones.
typedef struct {
    MapTaps across;
    int row;
    float4 above, below;
} GainColumn;

DEVICE GainColumn gainColumnAt(StretchedMap map, int x) {
    GainColumn column;
    column.across = mapTapsAt(x, map.scaleX, map.width);
    column.row = -1;
    return column;
}

DEVICE float4 gainAt(GLOBAL const float* gains, StretchedMap map, GainColumn* column, MapTaps down) {
    if (down.before != column->row) {
        const MapTaps across = column->across;
        GLOBAL const float4* above = (GLOBAL const float4*)gains + map.first + down.before * map.width;
        GLOBAL const float4* below = (GLOBAL const float4*)gains + map.first + down.after * map.width;
        column->row = down.before;
        column->above = mixedColours(above[across.before], above[across.after], across.share);
        column->below = mixedColours(below[across.before], below[across.after], across.share);
    }
    return mixedColours(column->above, column->below, down.share);
}

DEVICE int gained(float level, float gain) { return roundSmall(fmin(fmax(level * gain, 0.0f), 255.0f)); }
