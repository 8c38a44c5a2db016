// The warp of any type, interpolation and border. It is several times slower than those of warp_image.cl,
// which take the usual cases.

#include "ops/warp/kernels/surface_positions.cl"
#include "primitives/numbers/kernels/doubles.cl"
#include "primitives/resampling/kernels/remap.cl"

/// The pixels that count along one axis. Those that count for nothing have the index -1.
typedef struct {
    int index[MOST_TAPS];
    float weight[MOST_TAPS];
    bool isCentreInside;
} AnyTaps;

DEVICE AnyTaps anyTapsAround(float position, int length, int border, GLOBAL const float* weights, int count) {
    const int steps = roundedPosition(position * stepsPerPixel(count));
    const int centre = count == 1 ? steps : steps >> 5;
    // As in stock, linear taps beyond a transparent border are left out, and wider ones are mirrored.
    const int rule = border != EDGE_TRANSPARENT ? border : count == 2 ? EDGE_CONSTANT : EDGE_REFLECT_101;
    AnyTaps taps;
    taps.isCentreInside = (uint)centre < (uint)length;
    float inside = 0.0f;
    UNROLL
    for (int i = 0; i < MOST_TAPS; ++i) {
        taps.index[i] = i < count ? borderIndex(centre + i - (count - 1) / 2, length, rule) : -1;
        taps.weight[i] = taps.index[i] < 0 ? 0.0f : weights[(steps & 31) * MOST_TAPS + i];
        inside += taps.weight[i];
    }
    if (border == EDGE_TRANSPARENT && count == 2 && taps.isCentreInside)
        taps.weight[0] = inside < 1.0f ? 1.0f : taps.weight[0];
    return taps;
}

DEVICE void interpolateSample(GLOBAL uchar* pixel, GLOBAL const uchar* source, Sampling sampling,
                              const AnyTaps* across, const AnyTaps* down, int depth, int channel) {
    float sum = 0.0f;
    Double wideSum = 0;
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

/// @param weights MOST_TAPS for each 32nd of a pixel.
KERNEL(warpAnyImage, WARP_GROUP_SIZE)
(GLOBAL const uchar* source, GLOBAL const float* weights, GLOBAL uchar* target, GLOBAL uchar* mask,
 Mapping mapping, Sampling sampling, AnyFormat format) {
    SHARED TileRays rays;
    const Strip strip = stripOfThread(mapping, &rays);
    target += stripOffset(strip, sampling.target, format.pixelBytes);
    Offset maskAt = stripOffset(strip, sampling.mask, 1);
    for (int row = strip.firstRow; row < strip.endRow; row += WARP_ROWS_AT_ONCE) {
        const Position position = positionAt(mapping, &rays, strip, row);
        const AnyTaps across =
            anyTapsAround(position.x, sampling.sourceWidth, sampling.border, weights, format.taps);
        const AnyTaps down =
            anyTapsAround(position.y, sampling.sourceHeight, sampling.border, weights, format.taps);
        const bool isWritten =
            sampling.border != EDGE_TRANSPARENT || (across.isCentreInside && down.isCentreInside);
        if (isWritten && format.taps == 1) {
            const Offset first = sampling.source.offset + down.index[0] * sampling.source.step +
                                 (Offset)across.index[0] * format.pixelBytes;
            for (int byte = 0; byte < format.pixelBytes; ++byte)
                target[byte] = (across.index[0] | down.index[0]) < 0 ? 0 : source[first + byte];
        } else if (isWritten) {
            for (int channel = 0; channel < sampling.channels; ++channel)
                interpolateSample(target, source, sampling, &across, &down, format.depth, channel);
        }
        if (sampling.hasMask)
            mask[maskAt] =
                isNearestInside(position.x, position.y, sampling.sourceWidth, sampling.sourceHeight) ? 255
                                                                                                     : 0;
        maskAt += WARP_ROWS_AT_ONCE * sampling.mask.step;
        target += WARP_ROWS_AT_ONCE * sampling.target.step;
    }
}
