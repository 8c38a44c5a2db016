// Warps a camera's image and applies its gains. Near a seam the result goes to a layer, and elsewhere
// straight to the panorama.

#include "ops/panorama/kernels/band_pixels.cl"
#include "ops/panorama/kernels/rig.h"
#include "ops/panorama/kernels/stretched_maps.cl"
#include "ops/warp/kernels/surface_positions.cl"
#include "primitives/resampling/kernels/remap.cl"

enum { LEAST_OPAQUE = 128 };

/// What the pixels of a column or of a row have in common.
typedef struct {
    Position ray;
    MapTaps gains, seamMask;
    int inRegion; // as in OpenCV's blender, the region is mirrored beyond its edges
    int isMirrored;
} LineTerms;

DEVICE LineTerms lineTermsAt(ViewParams p, bool isColumn, int onCanvas) {
    const int own = onCanvas - (isColumn ? p.left : p.top);
    const int at = borderIndex(own, isColumn ? p.mapping.width : p.mapping.height, EDGE_REFLECT);
    const LineTerms terms = {
        rayFactors(p.mapping, isColumn, at + (isColumn ? p.mapping.left : p.mapping.top)),
        mapTapsAt(at, isColumn ? p.gains.scaleX : p.gains.scaleY, isColumn ? p.gains.width : p.gains.height),
        mapTapsAt(at, isColumn ? p.seamMask.scaleX : p.seamMask.scaleY,
                  isColumn ? p.seamMask.width : p.seamMask.height),
        at, at != own};
    return terms;
}

/// Interpolates between those of the taps that are opaque. The result's alpha is their share.
DEVICE Samples opaqueSamples(GLOBAL const uchar* source, uint step, Taps across, Taps down) {
    Samples sums = {{0, 0, 0, 0}};
    UNROLL
    for (int i = 0; i < 4; ++i) {
        GLOBAL const uchar* pixel = source + (Offset)down.index[i / 2] * step + 4 * across.index[i % 2];
        const uint weight = pixel[3] >= LEAST_OPAQUE ? down.weight[i / 2] * across.weight[i % 2] : 0;
        sums.bits[3] += weight;
        FOR_COLOURS (c)
            sums.bits[c] += weight * pixel[c];
    }
    FOR_COLOURS (c)
        sums.bits[c] = (sums.bits[c] + sums.bits[3] / 2) / max(sums.bits[3], 1U);
    sums.bits[3] /= 4;
    return sums;
}

/// Linear, with a mirrored border.
/// @return Whether the image has that place.
DEVICE bool sampleView(GLOBAL const uchar* source, ViewParams p, Position position, int channels,
                       Samples* samples) {
    const uint step = (uint)p.image.step;
    const uint x = quickSteps(position.x, 2);
    const uint y = quickSteps(position.y, 2);
    if (x < p.innerWidth && y < p.innerHeight) {
        *samples = interpolateWords(source, (uint)p.image.offset + y / 32 * step + x / 32 * channels, step,
                                    x % 32, y % 32, channels);
        if (channels < 4 || samples->bits[3] == 255)
            return true;
    }
    const Taps across =
        withBorder(tapsAround(roundedPosition(position.x * 32.0f), 2), 2, p.image.width, EDGE_REFLECT);
    const Taps down =
        withBorder(tapsAround(roundedPosition(position.y * 32.0f), 2), 2, p.image.height, EDGE_REFLECT);
    const Fill none = {{0.0f, 0.0f, 0.0f, 0.0f}};
    *samples = channels == 4
                   ? opaqueSamples(source + p.image.offset, step, across, down)
                   : interpolate(source + p.image.offset, step, across, down, none, SAMPLE_8U, 2, channels);
    return isNearestInside(position.x, position.y, p.image.width, p.image.height);
}

/// In whole 255ths, as a resized mask has it.
DEVICE float seamWeight(GLOBAL const uchar* masks, StretchedMap map, MapTaps across, MapTaps down) {
    GLOBAL const uchar* above = masks + map.first + down.before * map.width;
    GLOBAL const uchar* below = masks + map.first + down.after * map.width;
    return MASK_STEP *
           rint(mixed(mixed((float)above[across.before], (float)above[across.after], across.share),
                      mixed((float)below[across.before], (float)below[across.after], across.share),
                      down.share));
}

#define VIEW_ARGUMENTS                                                                                       \
    GLOBAL const uchar *source, GLOBAL const ViewTile *tiles, GLOBAL const float *gains,                     \
        GLOBAL const uchar *seamMasks, GLOBAL const BandPyramid *layers, GLOBAL Offset *colours,             \
        GLOBAL float *weights, GLOBAL uchar *target, GLOBAL uchar *mask, ViewParams p

DEVICE void paintTile(VIEW_ARGUMENTS, int channels, LOCAL LineTerms* lines) {
    const ViewTile tile = tiles[p.firstTile + groupX()];
    const int line = threadIndex();
    if (line < VIEW_TILE_COLUMNS + VIEW_TILE_ROWS)
        lines[line] =
            lineTermsAt(p, line < VIEW_TILE_COLUMNS,
                        line < VIEW_TILE_COLUMNS ? tile.left + line : tile.top + line - VIEW_TILE_COLUMNS);
    syncGroup();
    const LineTerms column = lines[threadIndex() % VIEW_TILE_COLUMNS];
    const int x = tile.left + threadIndex() % VIEW_TILE_COLUMNS;
    BandPyramid level = {0, 0, 0, p.right, p.bottom};
    if (tile.layer >= 0)
        level = levelOf(layers[tile.layer], 0);
    const int rows =
        x < level.left + level.width ? min((int)VIEW_TILE_ROWS, level.top + level.height - tile.top) : 0;
    GainColumn gainColumn = gainColumnAt(p.gains, column.inRegion);
    p.output.hasShorts = false;
    for (int i = threadIndex() / VIEW_TILE_COLUMNS; i < rows; i += VIEW_THREADS / VIEW_TILE_COLUMNS) {
        LOCAL const LineTerms* row = lines + VIEW_TILE_COLUMNS + i;
        Colour colour = {{0, 0, 0}};
        bool isCovered = false;
        bool isHole = false;
        if (tile.layer != TILE_BLANK) {
            Samples samples;
            isCovered =
                sampleView(source, p, positionInImage(p.mapping, column.ray, row->ray), channels, &samples) &&
                !(column.isMirrored | row->isMirrored);
            isHole = channels == 4 && samples.bits[3] < LEAST_OPAQUE;
            isCovered &= !isHole;
            const float4 gain = gainAt(gains, p.gains, &gainColumn, row->gains);
            const float factors[3] = {gain.x, gain.y, gain.z};
            FOR_COLOURS (c)
                colour.of[c] = gained((float)samples.bits[min(c, channels - 1)], factors[c]);
        }
        float weight = isCovered;
        if (isCovered && tile.layer != TILE_PAINTED)
            weight = seamWeight(seamMasks, p.seamMask, column.seamMask, row->seamMask);
        if (tile.layer < 0) {
            storeOnCanvas(target, mask, p.output, x, tile.top + i, colour, weight > 0.0f);
        } else {
            FOR_COLOURS (c)
                colour.of[c] <<= p.fineBits;
            const Offset index = indexInLevel(level, x, tile.top + i);
            colours[index] = isHole ? HOLE_BIT : packedColour(colour);
            weights[index] = weight;
        }
    }
}

#define VIEW_KERNEL(name, channels)                                                                          \
    TUNED_KERNEL(name, VIEW_THREADS, 4)(VIEW_ARGUMENTS) {                                                    \
        SHARED LineTerms lines[VIEW_TILE_COLUMNS + VIEW_TILE_ROWS];                                          \
        paintTile(source, tiles, gains, seamMasks, layers, colours, weights, target, mask, p, channels,      \
                  lines);                                                                                    \
    }

VIEW_KERNEL(paintViewC1, 1)
VIEW_KERNEL(paintViewC3, 3)
VIEW_KERNEL(paintViewC4, 4)
