// Warps a camera's image and applies its gains. Near a seam the result goes to a layer, and elsewhere
// straight to the panorama.
//
// Where a seam mask wants a pixel that is transparent, a hole is marked. If blending then leaves it empty,
// the first camera that sees that place fills it.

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

DEVICE Colour gainedColour(Samples samples, int channels, float4 gain) {
    const float factors[3] = {gain.x, gain.y, gain.z};
    Colour colour;
    FOR_COLOURS (c)
        colour.of[c] = gained((float)samples.bits[min(c, channels - 1)], factors[c]);
    return colour;
}

enum { ROWS_AT_ONCE = VIEW_THREADS / VIEW_TILE_COLUMNS };

/// The word whose byte has the marks of this thread's pixels, in the tile with that corner.
DEVICE int holeWordOf(ViewParams p, int left, int top) {
    const int tilesAcross = (p.right - p.output.left + VIEW_TILE_COLUMNS - 1) / VIEW_TILE_COLUMNS;
    const int tile =
        (top - p.output.top) / VIEW_TILE_ROWS * tilesAcross + (left - p.output.left) / VIEW_TILE_COLUMNS;
    return 1 + tile * HOLE_TILE_WORDS + threadIndex() / 4;
}

DEVICE Offset coverageIndex(ViewParams p, int x, int y) {
    return p.coverage.offset + (y - p.output.top) * p.coverage.step + (x - p.output.left);
}

#define VIEW_ARGUMENTS                                                                                       \
    GLOBAL const uchar *source, GLOBAL const ViewTile *tiles, GLOBAL const float *gains,                     \
        GLOBAL const uchar *seamMasks, GLOBAL const BandPyramid *layers, GLOBAL Offset *colours,             \
        GLOBAL float *weights, GLOBAL uchar *target, GLOBAL uchar *mask, GLOBAL uint *holes, ViewParams p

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
    uint marks = 0;
    for (int i = threadIndex() / VIEW_TILE_COLUMNS; i < rows; i += ROWS_AT_ONCE) {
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
            colour = gainedColour(samples, channels, gainAt(gains, p.gains, &gainColumn, row->gains));
        }
        float weight = isCovered;
        if (isCovered && tile.layer != TILE_PAINTED)
            weight = seamWeight(seamMasks, p.seamMask, column.seamMask, row->seamMask);
        if (isHole && weight > 0.0f) {
            marks |= 1U << i / ROWS_AT_ONCE;
            weight = 0.0f;
            if (tile.layer < 0)
                mask[coverageIndex(p, x, tile.top + i)] = 0;
        }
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
    // A layer can reach beyond its sheet.
    if (marks != 0 && x >= p.output.left && x < p.right && tile.top >= p.output.top && tile.top < p.bottom) {
        atomic_or(holes + holeWordOf(p, tile.left, tile.top), marks << threadIndex() % 4 * 8);
        atomic_or(holes, 1);
    }
}

#define VIEW_KERNEL(name, channels)                                                                          \
    TUNED_KERNEL(name, VIEW_THREADS, 4)(VIEW_ARGUMENTS) {                                                    \
        SHARED LineTerms lines[VIEW_TILE_COLUMNS + VIEW_TILE_ROWS];                                          \
        paintTile(source, tiles, gains, seamMasks, layers, colours, weights, target, mask, holes, p,         \
                  channels, lines);                                                                          \
    }

VIEW_KERNEL(paintViewC1, 1)
VIEW_KERNEL(paintViewC3, 3)
VIEW_KERNEL(paintViewC4, 4)

#define FILL_ARGUMENTS                                                                                       \
    GLOBAL const uchar *source, GLOBAL const float *gains, GLOBAL const uint *holes, GLOBAL uchar *target,   \
        GLOBAL uchar *mask, ViewParams p

DEVICE void fillPixel(FILL_ARGUMENTS, int channels, int x, int y) {
    const LineTerms column = lineTermsAt(p, true, x);
    const LineTerms row = lineTermsAt(p, false, y);
    Samples samples;
    if (column.isMirrored || row.isMirrored ||
        !sampleView(source, p, positionInImage(p.mapping, column.ray, row.ray), channels, &samples) ||
        (channels == 4 && samples.bits[3] < LEAST_OPAQUE))
        return;
    GainColumn gainColumn = gainColumnAt(p.gains, column.inRegion);
    const Colour colour = gainedColour(samples, channels, gainAt(gains, p.gains, &gainColumn, row.gains));
    storeOnCanvas(target, mask, p.output, x, y, colour, true);
}

/// The groups share the sheet's tiles that the camera's region reaches.
DEVICE void fillHoles(FILL_ARGUMENTS, int channels) {
    const int left = max(p.left, p.output.left) / VIEW_TILE_COLUMNS;
    const int top = max(p.top, p.output.top) / VIEW_TILE_ROWS;
    const int across = (min(p.left + p.mapping.width, p.right) - 1) / VIEW_TILE_COLUMNS + 1 - left;
    const int down = (min(p.top + p.mapping.height, p.bottom) - 1) / VIEW_TILE_ROWS + 1 - top;
    const int tiles = holes[0] != 0 ? across * down : 0;
    p.output.hasShorts = false;
    p.output.mask = p.coverage;
    for (int tile = groupX(); tile < tiles; tile += groupsInX()) {
        const int tileLeft = (left + tile % across) * VIEW_TILE_COLUMNS;
        const int x = tileLeft + threadIndex() % VIEW_TILE_COLUMNS;
        const int tileTop = (top + tile / across) * VIEW_TILE_ROWS;
        uint marks = holes[holeWordOf(p, tileLeft, tileTop)] >> threadIndex() % 4 * 8 & 255;
        for (int y = tileTop + threadIndex() / VIEW_TILE_COLUMNS; marks != 0; marks >>= 1, y += ROWS_AT_ONCE)
            if ((marks & 1) != 0 && mask[coverageIndex(p, x, y)] == 0)
                fillPixel(source, gains, holes, target, mask, p, channels, x, y);
    }
}

#define FILL_KERNEL(name, channels)                                                                          \
    KERNEL(name, VIEW_THREADS)(FILL_ARGUMENTS) { fillHoles(source, gains, holes, target, mask, p, channels); }

FILL_KERNEL(fillHolesC1, 1)
FILL_KERNEL(fillHolesC3, 3)
FILL_KERNEL(fillHolesC4, 4)
