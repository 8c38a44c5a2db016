// Multi-band blending. A layer is the Gaussian pyramid of an image and of its weights. Its bands are the
// differences between those levels, and are made where they are used.

#include "ops/panorama/kernels/band_pixels.cl"
#include "primitives/numbers/kernels/rounding.cl"
#include "primitives/resampling/kernels/border.cl"

#define LEAST_WEIGHT 1e-5f

/// The mean of the taps that are not holes, so that nothing hidden under them shows.
DEVICE Offset reducedAroundHoles(GLOBAL const Offset* colours, BandPyramid from, int x, int y) {
    Colour sums = {{0, 0, 0}};
    int total = 0;
    for (int i = 0; i < 25; ++i) {
        const Offset bits =
            colours[from.first +
                    (uint)(borderIndex(2 * y + i / 5 - 2, from.height, EDGE_REFLECT_101) * from.width +
                           borderIndex(2 * x + i % 5 - 2, from.width, EDGE_REFLECT_101))];
        const int weight = bits & HOLE_BIT ? 0 : (0x14641 >> i / 5 * 4 & 15) * (0x14641 >> i % 5 * 4 & 15);
        total += weight;
        FOR_COLOURS (c)
            sums.of[c] += weight * unpackedColour(bits).of[c];
    }
    FOR_COLOURS (c)
        sums.of[c] = (sums.of[c] + total / 2) / max(total, 1);
    return total > 0 ? packedColour(sums) : HOLE_BIT;
}

/// cv::pyrDown of each layer, to `p.level`. The weights are added in the order of its vector code.
KERNEL(reduceLayers, BAND_THREADS)(GLOBAL const BandPyramid* layers, GLOBAL Offset* colours,
                                   GLOBAL float* weights, BandParams p) {
    const BandPyramid from = levelOf(layers[groupY()], p.level - 1);
    const BandPyramid to = levelOf(layers[groupY()], p.level);
    const Cell cell = cellOfThread(to.width);
    const int top = cell.y * REDUCED_ROWS;
    if (cell.x >= to.width || top >= to.height)
        return;
    int columns[5];
    UNROLL
    for (int i = 0; i < 5; ++i)
        columns[i] = borderIndex(2 * cell.x + i - 2, from.width, EDGE_REFLECT_101);
    Colour rows[2 * REDUCED_ROWS + 3];
    Offset anyBits = 0;
    float rowWeights[2 * REDUCED_ROWS + 3];
    UNROLL
    for (int j = 0; j < 2 * REDUCED_ROWS + 3; ++j) {
        const Offset row =
            from.first + (uint)(borderIndex(2 * top + j - 2, from.height, EDGE_REFLECT_101) * from.width);
        Colour taps[5];
        float w[5];
        UNROLL
        for (int i = 0; i < 5; ++i) {
            const Offset bits = colours[row + columns[i]];
            anyBits |= bits;
            taps[i] = unpackedColour(bits);
            w[i] = weights[row + columns[i]];
        }
        FOR_COLOURS (c)
            rows[j].of[c] =
                taps[0].of[c] + taps[4].of[c] + 4 * (taps[1].of[c] + taps[3].of[c]) + 6 * taps[2].of[c];
        rowWeights[j] = w[2] * 6.0f + ((w[1] + w[3]) * 4.0f + (w[0] + w[4]));
    }
    UNROLL
    for (int k = 0; k < REDUCED_ROWS; ++k) {
        const Colour* r = rows + 2 * k;
        const float* w = rowWeights + 2 * k;
        Colour colour;
        FOR_COLOURS (c)
            colour.of[c] =
                (r[0].of[c] + r[4].of[c] + 4 * (r[1].of[c] + r[3].of[c]) + 6 * r[2].of[c] + 128) >> 8;
        const float weight = ((w[1] + w[3] + w[2]) * 4.0f + (w[0] + w[4] + (w[2] + w[2]))) * 0x1p-8f;
        if (top + k < to.height) {
            const Offset index = to.first + (uint)((top + k) * to.width + cell.x);
            colours[index] = packedColour(colour);
            weights[index] = p.weighting == WEIGHTS_SHORT ? floor(weight + 0.5f) : weight;
        }
    }
    if (anyBits & HOLE_BIT)
        for (int y = top; y < min(top + REDUCED_ROWS, to.height); ++y)
            colours[to.first + (uint)(y * to.width + cell.x)] = reducedAroundHoles(colours, from, cell.x, y);
}

/// The 2x2 pixels that cv::pyrUp makes of one.
DEVICE void expandPixel(GLOBAL const Offset* colours, BandPyramid level, int x, int y, Colour* quad) {
    x -= level.left;
    y -= level.top;
    const int before = x > 0 ? x - 1 : min(1, level.width - 1);
    const int after = min(x + 1, level.width - 1);
    Colour rows[3][2];
    UNROLL
    for (int j = 0; j < 3; ++j) {
        const int row = min(j == 0 && y == 0 ? 1 : y + j - 1, level.height - 1);
        GLOBAL const Offset* line = colours + level.first + (uint)(row * level.width);
        const Colour taps[3] = {unpackedColour(line[before]), unpackedColour(line[x]),
                                unpackedColour(line[after])};
        FOR_COLOURS (c) {
            rows[j][0].of[c] = taps[0].of[c] + 6 * taps[1].of[c] + taps[2].of[c];
            rows[j][1].of[c] = 4 * (taps[1].of[c] + taps[2].of[c]);
        }
    }
    UNROLL
    for (int i = 0; i < 2; ++i)
        FOR_COLOURS (c) {
            quad[i].of[c] = (rows[0][i].of[c] + 6 * rows[1][i].of[c] + rows[2][i].of[c] + 32) >> 6;
            quad[2 + i].of[c] = (rows[1][i].of[c] + rows[2][i].of[c] + 8) >> 4;
        }
}

DEVICE int saturatedShort(int value) { return clamp(value, -32768, 32767); }

typedef struct {
    float colour[3];
    float weight;
} BandSum;

/// Adds a layer's band to the sums of the 2x2 pixels from (x, y) on.
DEVICE void addBandOf(BandPyramid layer, GLOBAL const Offset* colours, GLOBAL const float* weights, int x,
                      int y, BandParams p, BandSum* sums) {
    const BandPyramid level = levelOf(layer, p.level);
    float own[4];
    UNROLL
    for (int i = 0; i < 4; ++i)
        own[i] = isInLevel(level, x + i % 2, y + i / 2) ? weights[indexInLevel(level, x + i % 2, y + i / 2)]
                                                        : 0.0f;
    if (own[0] + own[1] + own[2] + own[3] == 0.0f)
        return;
    Colour coarser[4] = {{{0}}, {{0}}, {{0}}, {{0}}};
    if (p.level < p.topLevel)
        expandPixel(colours, levelOf(layer, p.level + 1), x / 2, y / 2, coarser);
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const Colour colour =
            unpackedColour(own[i] != 0.0f ? colours[indexInLevel(level, x + i % 2, y + i / 2)] : 0);
        FOR_COLOURS (c) {
            const float product = (float)saturatedShort(colour.of[c] - coarser[i].of[c]) * own[i];
            sums[i].colour[c] += p.weighting == WEIGHTS_FINE    ? product
                                 : p.weighting == WEIGHTS_FLOAT ? trunc(product)
                                                                : floor(product * 0x1p-8f);
        }
        sums[i].weight += own[i];
    }
}

/// Adds one layer's band to the canvas's sums, which wrap around as OpenCV's do.
KERNEL(addLayerBand, BAND_THREADS)(GLOBAL const BandPyramid* layers, GLOBAL const Offset* colours,
                                   GLOBAL const float* weights, BandPyramid canvas, GLOBAL Offset* sumColours,
                                   GLOBAL float* sumWeights, BandParams p) {
    const BandPyramid from = levelOf(layers[0], p.level);
    const BandPyramid to = levelOf(canvas, p.level);
    const Cell cell = cellOfThread((from.width + 1) / 2);
    const int x = from.left + 2 * cell.x;
    const int y = from.top + 2 * cell.y;
    BandSum sums[4] = {{{0.0f}, 0.0f}, {{0.0f}, 0.0f}, {{0.0f}, 0.0f}, {{0.0f}, 0.0f}};
    addBandOf(layers[0], colours, weights, x, y, p, sums);
    UNROLL
    for (int i = 0; i < 4; ++i)
        if (sums[i].weight != 0.0f) {
            const Offset index = indexInLevel(to, x + i % 2, y + i / 2);
            Colour colour = unpackedColour(sumColours[index]);
            FOR_COLOURS (c)
                colour.of[c] = (short)(colour.of[c] + (int)sums[i].colour[c]);
            sumColours[index] = packedColour(colour);
            sumWeights[index] += sums[i].weight;
        }
}

DEVICE int weightedMean(float sum, float weight, int weighting) {
    if (weighting == WEIGHTS_FINE)
        return roundSmall(sum * native_recip(fmax(weight, 0x1p-100f)));
    if (weighting == WEIGHTS_SHORT)
        return (short)((int)sum * 256 / ((int)weight + 1));
    return (short)(int)copysign(divideRounded(fabs(sum), weight + LEAST_WEIGHT), sum);
}

#define COLLAPSE_ARGUMENTS                                                                                   \
    GLOBAL const BandPatch *patches, GLOBAL const BandPyramid *layers, GLOBAL Offset *colours,               \
        GLOBAL const float *weights, GLOBAL uchar *target, GLOBAL uchar *mask, CanvasOutput output,          \
        BandParams p

/// Adds a level's blended band to the result of the coarser ones. Level 0 goes to the output.
/// @param hasSums Whether the patch's pyramid has the sums already, instead of its layers.
DEVICE void collapseBand(COLLAPSE_ARGUMENTS, bool hasSums) {
    const BandPatch patch = patches[groupY()];
    const BandPyramid level = levelOf(patch.sums, p.level);
    const Cell cell = cellOfThread((level.width + 1) / 2);
    const int left = level.left + 2 * cell.x;
    const int top = level.top + 2 * cell.y;
    if (!isInLevel(level, left, top) || (p.level == 0 && (left < patch.left || left >= patch.right ||
                                                          top < patch.top || top >= patch.bottom)))
        return;
    BandSum sums[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const bool isStored = hasSums && isInLevel(level, left + i % 2, top + i / 2);
        const Offset index = indexInLevel(level, left + i % 2, top + i / 2);
        const Colour colour = unpackedColour(isStored ? colours[index] : 0);
        FOR_COLOURS (c)
            sums[i].colour[c] = (float)colour.of[c];
        sums[i].weight = isStored ? weights[index] : 0.0f;
    }
    for (int layer = 0; layer < (hasSums ? 0 : patch.layerCount); ++layer)
        addBandOf(layers[patch.firstLayer + layer], colours, weights, left, top, p, sums);
    Colour results[4] = {{{0}}, {{0}}, {{0}}, {{0}}};
    if (p.level < p.topLevel)
        expandPixel(colours, levelOf(patch.sums, p.level + 1), left / 2, top / 2, results);
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const int x = left + i % 2;
        const int y = top + i / 2;
        Colour result;
        FOR_COLOURS (c) {
            result.of[c] = saturatedShort(results[i].of[c] +
                                          weightedMean(sums[i].colour[c], sums[i].weight, p.weighting));
            const int fineBits = p.weighting == WEIGHTS_FINE ? FINE_BITS : 0;
            if (p.level == 0 && !output.hasShorts)
                result.of[c] = clamp((result.of[c] + (1 << fineBits) / 2) >> fineBits, 0, 255);
        }
        if (p.level > 0 && isInLevel(level, x, y))
            colours[indexInLevel(level, x, y)] = packedColour(result);
        if (p.level == 0 && x < patch.right && y < patch.bottom)
            storeOnCanvas(target, mask, output, x, y, result, sums[i].weight > LEAST_WEIGHT);
    }
}

KERNEL(collapseSums, BAND_THREADS)(COLLAPSE_ARGUMENTS) {
    collapseBand(patches, layers, colours, weights, target, mask, output, p, true);
}

#define COLLAPSE_KERNEL(name, knownWeighting)                                                                \
    KERNEL(name, BAND_THREADS)(COLLAPSE_ARGUMENTS) {                                                         \
        p.weighting = knownWeighting;                                                                        \
        output.hasShorts = false;                                                                            \
        collapseBand(patches, layers, colours, weights, target, mask, output, p, false);                     \
    }

COLLAPSE_KERNEL(collapseLayers, WEIGHTS_FLOAT)
COLLAPSE_KERNEL(collapseFineLayers, WEIGHTS_FINE)
