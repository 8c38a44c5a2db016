// The warp of any type, interpolation and border, which is several times slower than the others. The same
// code makes the warps of OpenCV 5, whose positions are not rounded.

#include "ops/warp/kernels/tile_positions.cl"
#include "primitives/resampling/kernels/remap.cl"

// An index that is not a constant would move all of a kernel's arguments to slow memory.
#define OF_CHANNEL(four, channel)                                                                            \
    ((channel) % 4 < 2 ? (channel) % 2 ? (four)[1] : (four)[0] : (channel) % 2 ? (four)[3] : (four)[2])

/// The pixels that count along one axis. Those that count for nothing have the index -1.
typedef struct {
    int index[MOST_TAPS];
    float weight[MOST_TAPS];
    float inside; // the weights' sum
    bool isCentreInside;
    bool isWhole;
} AnyTaps;

/// The weight of a linear or cubic tap.
DEVICE float weightAtDistance(float d, int count) {
    return count == 2  ? 1.0f - d
           : d <= 1.0f ? (1.25f * d - 2.25f) * d * d + 1.0f
                       : ((-0.75f * d + 3.75f) * d - 6.0f) * d + 3.0f;
}

/// @param weights MOST_TAPS for each 32nd of a pixel, if positions are rounded.
DEVICE AnyTaps anyTapsAround(float position, int length, int border, GLOBAL const float* weights, int count,
                             bool isRounded) {
    const int steps = roundedPosition(position * stepsPerPixel(count));
    const int centre = !isRounded ? roundedPosition(floor(position)) : count == 1 ? steps : steps >> 5;
    const float past = fmin(fmax(position - (float)centre, 0.0f), 1.0f);
    // As in stock, linear taps beyond a transparent border are left out, and wider ones are mirrored.
    const int rule = border != EDGE_TRANSPARENT ? border
                     : count == 2 || !isRounded ? EDGE_CONSTANT
                                                : EDGE_REFLECT_101;
    AnyTaps taps;
    taps.isCentreInside = (uint)centre < (uint)length;
    taps.isWhole = true;
    taps.inside = 0.0f;
    UNROLL
    for (int i = 0; i < MOST_TAPS; ++i) {
        const int offset = i - (count - 1) / 2;
        taps.index[i] = i < count ? borderIndex(centre + offset, length, rule) : -1;
        taps.weight[i] = taps.index[i] < 0 ? 0.0f
                         : isRounded       ? weights[(steps & 31) * MOST_TAPS + i]
                                           : weightAtDistance(fabs((float)offset - past), count);
        taps.inside += taps.weight[i];
        taps.isWhole &= i >= count || taps.index[i] >= 0;
    }
    if (border == EDGE_TRANSPARENT && count == 2 && isRounded && taps.isCentreInside && !taps.isWhole) {
        taps.weight[0] = taps.inside = 1.0f;
        taps.isWhole = true;
    }
    return taps;
}

DEVICE void interpolateSample(GLOBAL uchar* pixel, GLOBAL const uchar* source, Sampling sampling,
                              const AnyTaps* across, const AnyTaps* down, int depth, int channel) {
    float sum = 0.0f;
    Double wideSum = 0;
    const float ofFill = 1.0f - across->inside * down->inside;
    // OpenCV 5 blends the edge of an image with what a transparent border shows.
    const bool showsTarget = sampling.border == EDGE_TRANSPARENT;
    if (!(across->isWhole && down->isWhole) && ofFill != 0.0f) {
        if (depth == SAMPLE_64F)
            wideSum =
                doubleProduct(doubleOfFloat(ofFill), showsTarget ? ((GLOBAL Double*)pixel)[channel]
                                                                 : OF_CHANNEL(sampling.fillBits, channel));
        else
            sum = ofFill *
                  (showsTarget ? floatSample(pixel, depth, channel) : OF_CHANNEL(sampling.fill, channel));
    }
    UNROLL
    for (int j = 0; j < MOST_TAPS; ++j) {
        if (down->index[j] < 0)
            continue;
        GLOBAL const uchar* row = source + sampling.source.offset + down->index[j] * sampling.source.step;
        UNROLL
        for (int i = 0; i < MOST_TAPS; ++i) {
            if (across->index[i] < 0)
                continue;
            const int sample = across->index[i] * sampling.channels + channel;
            const float weight = down->weight[j] * across->weight[i];
            if (depth == SAMPLE_64F)
                wideSum = doubleSum(
                    wideSum, doubleProduct(doubleOfFloat(weight), ((GLOBAL const Double*)row)[sample]));
            else
                sum = fma(weight, floatSample(row, depth, sample), sum);
        }
    }
    if (depth == SAMPLE_64F)
        ((GLOBAL Double*)pixel)[channel] = wideSum;
    else
        storeSampleBits(pixel, channel, depth, sampleBitsOf(sum, depth, 4));
}

DEVICE void copyNearestPixel(GLOBAL uchar* pixel, GLOBAL const uchar* source, Sampling sampling, int x, int y,
                             int pixelBytes) {
    const Offset first = sampling.source.offset + y * sampling.source.step + (Offset)x * pixelBytes;
    const int width = pixelBytes / sampling.channels;
    for (int byte = 0; byte < pixelBytes; ++byte)
        pixel[byte] = (x | y) >= 0
                          ? source[first + byte]
                          : (uchar)(OF_CHANNEL(sampling.fillBits, byte / width) >> 8 * (byte % width));
}

DEVICE void warpAnyTile(GLOBAL const uchar* source, GLOBAL const float* weights, GLOBAL uchar* target,
                        GLOBAL uchar* mask, MAP_ARGUMENTS, Mapping mapping, Sampling sampling,
                        AnyFormat format, LOCAL TileTerms* terms, int kinds, int count, bool isRounded) {
    const Strip strip = stripOfThread(mapping, kinds, terms);
    target += stripOffset(strip, sampling.target, format.pixelBytes);
    Offset maskAt = stripOffset(strip, sampling.mask, 1);
    for (int row = strip.firstRow; row < strip.endRow; row += WARP_ROWS_AT_ONCE) {
        const Position position = positionAt(mapping, kinds, firstMap, secondMap, terms, strip, row);
        const AnyTaps across =
            anyTapsAround(position.x, sampling.sourceWidth, sampling.border, weights, count, isRounded);
        const AnyTaps down =
            anyTapsAround(position.y, sampling.sourceHeight, sampling.border, weights, count, isRounded);
        const bool isWritten = sampling.border != EDGE_TRANSPARENT || !isRounded ||
                               (across.isCentreInside && down.isCentreInside);
        if (isWritten && count == 1)
            copyNearestPixel(target, source, sampling, across.index[0], down.index[0], format.pixelBytes);
        else if (isWritten)
            for (int channel = 0; channel < sampling.channels; ++channel)
                interpolateSample(target, source, sampling, &across, &down, format.depth, channel);
        if (sampling.hasMask)
            mask[maskAt] =
                isNearestInside(position.x, position.y, sampling.sourceWidth, sampling.sourceHeight) ? 255
                                                                                                     : 0;
        maskAt += WARP_ROWS_AT_ONCE * sampling.mask.step;
        target += WARP_ROWS_AT_ONCE * sampling.target.step;
    }
}

#define ANY_WARP_KERNEL(name, kinds, count, isRounded)                                                       \
    KERNEL(name, WARP_GROUP_SIZE)                                                                            \
    (GLOBAL const uchar* source, GLOBAL const float* weights, GLOBAL uchar* target, GLOBAL uchar* mask,      \
     MAP_ARGUMENTS, Mapping mapping, Sampling sampling, AnyFormat format) {                                  \
        SHARED TileTerms terms;                                                                              \
        warpAnyTile(source, weights, target, mask, firstMap, secondMap, mapping, sampling, format, &terms,   \
                    kinds, count, isRounded);                                                                \
    }

ANY_WARP_KERNEL(warpAnyImage, KIND_BIT(SURFACE) | KIND_BIT(MAPS), format.taps, true)
ANY_WARP_KERNEL(warpUnroundedLinear, KIND_BIT(FLOAT_MATRIX) | KIND_BIT(MAPS), 2, false)
ANY_WARP_KERNEL(warpUnroundedCubic, KIND_BIT(FLOAT_MATRIX) | KIND_BIT(MAPS), 4, false)
