#pragma once

// Warps an image, and marks where it is valid, without storing maps.

#include "ops/warp/kernels/tile_positions.cl"
#include "primitives/resampling/kernels/remap.cl"

DEVICE void storePixel(GLOBAL uchar* pixel, Samples samples, int depth, int channels) {
    FOR_FIRST (channels, c)
        storeSampleBits(pixel, c, depth, samples.bits[c]);
}

DEVICE void interpolatePixel(GLOBAL uchar* pixel, GLOBAL const uchar* source, Sampling sampling, Taps across,
                             Taps down, bool isBlank, int depth, int count, int channels) {
    const Samples blank = {{(uint)sampling.fillBits[0], (uint)sampling.fillBits[1],
                            (uint)sampling.fillBits[2], (uint)sampling.fillBits[3]}};
    const Fill fill = {{sampling.fill[0], sampling.fill[1], sampling.fill[2], sampling.fill[3]}};
    storePixel(
        pixel,
        isBlank ? blank
                : interpolate(source, (uint)sampling.source.step, across, down, fill, depth, count, channels),
        depth, channels);
}

/// @return Whether the nearest pixel is in the source.
DEVICE bool warpPixel(GLOBAL uchar* pixel, GLOBAL const uchar* source, Sampling sampling, Position position,
                      int depth, int count, bool hasKnownChannels) {
    const uint step = (uint)sampling.source.step;
    const uint x = quickSteps(position.x, count);
    const uint y = quickSteps(position.y, count);
    const uint lead = count == 4 ? 32 : 0;
    Taps across = tapsAround(x, count);
    Taps down = tapsAround(y, count);
    bool isValid = true;
    bool isBlank = false;
    if (x - lead >= sampling.innerWidth || y - lead >= sampling.innerHeight) {
        const int width = sampling.sourceWidth;
        const int height = sampling.sourceHeight;
        across = tapsAround(roundedPosition(position.x * stepsPerPixel(count)), count);
        down = tapsAround(roundedPosition(position.y * stepsPerPixel(count)), count);
        isValid = isNearestInside(position.x, position.y, sampling.sourceWidth, sampling.sourceHeight);
        isBlank = sampling.border == EDGE_CONSTANT &&
                  (areAllOutside(across, count, width) || areAllOutside(down, count, height));
        across = withBorder(across, count, width, sampling.border);
        down = withBorder(down, count, height, sampling.border);
    } else if (hasKnownChannels && depth == SAMPLE_8U && count == 2) {
        const uint at = (uint)sampling.source.offset + y / 32 * step + x / 32 * sampling.channels;
        storePixel(pixel, interpolateWords(source, at, step, x % 32, y % 32, sampling.channels), depth,
                   sampling.channels);
        return true;
    } else if (hasKnownChannels) {
        // Apart from the border's path, its taps are known to be neighbours with the whole weight.
        interpolatePixel(pixel, source + sampling.source.offset, sampling, across, down, false, depth, count,
                         sampling.channels);
        return true;
    }
    source += sampling.source.offset;
    if (sampling.channels == 3)
        interpolatePixel(pixel, source, sampling, across, down, isBlank, depth, count, 3);
    else if (sampling.channels == 1)
        interpolatePixel(pixel, source, sampling, across, down, isBlank, depth, count, 1);
    else if (sampling.channels == 4)
        interpolatePixel(pixel, source, sampling, across, down, isBlank, depth, count, 4);
    else
        interpolatePixel(pixel, source, sampling, across, down, isBlank, depth, count, 2);
    return isValid;
}

/// @param knownChannels In a kernel for forward warps with that many channels alone; otherwise 0.
DEVICE void warpTile(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL uchar* mask, MAP_ARGUMENTS,
                     Mapping mapping, Sampling sampling, LOCAL TileTerms* terms, int depth, int count,
                     int knownChannels, int kinds) {
    if (knownChannels > 0) {
        sampling.channels = knownChannels;
        mapping.isBackward = false;
        mapping.steps = stepsPerPixel(count);
    }
    const Strip strip = stripOfThread(mapping, kinds, terms);
    target += stripOffset(strip, sampling.target, sampling.channels * sampleBytes(depth));
    Offset maskAt = stripOffset(strip, sampling.mask, 1);
    for (int row = strip.firstRow; row < strip.endRow; row += WARP_ROWS_AT_ONCE) {
        const bool isValid = warpPixel(target, source, sampling,
                                       positionAt(mapping, kinds, firstMap, secondMap, terms, strip, row),
                                       depth, count, knownChannels > 0);
        if (kinds & KIND_BIT(SURFACE) && sampling.hasMask) {
            mask[maskAt] = isValid ? 255 : 0;
            maskAt += WARP_ROWS_AT_ONCE * sampling.mask.step;
        }
        target += WARP_ROWS_AT_ONCE * sampling.target.step;
    }
}

// A thread has one pixel in flight, so as many groups are resident as fit without spilling registers.
#define WARP_KERNEL(name, depth, count, knownChannels, kinds, resident)                                      \
    TUNED_KERNEL(name, WARP_GROUP_SIZE, resident)                                                            \
    (GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL uchar* mask, MAP_ARGUMENTS, Mapping mapping,   \
     Sampling sampling) {                                                                                    \
        SHARED TileTerms terms;                                                                              \
        warpTile(source, target, mask, firstMap, secondMap, mapping, sampling, &terms, depth, count,         \
                 knownChannels, kinds);                                                                      \
    }

/// A kernel for each kind of mapping that remap, warpAffine and warpPerspective have.
#define PLANE_WARP_KERNELS(name, depth, count, channels, resident)                                           \
    WARP_KERNEL(remap##name, depth, count, channels, KIND_BIT(MAPS), resident)                               \
    WARP_KERNEL(warpAffine##name, depth, count, channels, KIND_BIT(AFFINE), resident)                        \
    WARP_KERNEL(warpPerspective##name, depth, count, channels, KIND_BIT(PERSPECTIVE), (resident)*3 / 4)
