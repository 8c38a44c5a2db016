// The stages around the transforms of cuFFT or clFFT.

#include "kernels/spectral_rules.cl"
#include "kernels/tile_scores.h"

BEGIN_SHARED_TYPES

/// The first of a thread's places in a plane, which lie below one another. The grid's second axis is the
/// tile.
DEVICE int2 placeInPlane(int width) {
    const uint index = groupX() * TILE_STAGE_THREADS + threadIndex();
    int2 place;
    place.x = index % width;
    place.y = index / width * TILE_STAGE_ROWS;
    return place;
}

DEVICE int leftOfTile(Tiling t) { return (t.firstTile + groupY()) % t.tilesAcross * t.stepX; }
DEVICE int topOfTile(Tiling t) { return (t.firstTile + groupY()) / t.tilesAcross * t.stepY; }
DEVICE Offset spectrumArea(Tiling t) { return (t.width / 2 + 1) * t.height; }

KERNEL(fillImageTiles, TILE_STAGE_THREADS)
(GLOBAL const uchar* pixels, GLOBAL double* planes, GLOBAL uint* needsRepair, SourceImage image, Tiling t,
 int left, int top) {
    if (t.firstTile == 0 && groupX() == 0 && groupY() == 0 && threadIndex() == 0)
        *needsRepair = 0;
    const int2 at = placeInPlane(t.width);
    const Offset area = t.width * t.height;
    planes += groupY() * (t.channels + t.squarePlanes) * area + at.y * t.width + at.x;
    double squares[TILE_STAGE_ROWS] = {0.0};
    for (int channel = 0; channel < t.channels; ++channel) {
        float samples[TILE_STAGE_ROWS];
        loadSamples(samples, TILE_STAGE_ROWS, pixels, image, leftOfTile(t) + at.x - left,
                    topOfTile(t) + at.y - top, 0, 1, channel);
        const int squarePlane = channel - (t.channels - t.squarePlanes);
        UNROLL
        for (int i = 0; i < TILE_STAGE_ROWS; ++i) {
            planes[channel * area + i * t.width] = samples[i];
            squares[i] += (double)samples[i] * samples[i];
            if (squarePlane >= 0) {
                planes[(t.channels + squarePlane) * area + i * t.width] = squares[i];
                squares[i] = 0.0;
            }
        }
    }
}

/// The planes are divided by their area, as the inverse transform is not. The grid's second axis is the
/// channel.
KERNEL(fillTemplatePlanes, TILE_STAGE_THREADS)
(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL const TemplateTerms* terms,
 GLOBAL double* planes, SourceTemplate templ, TileScoreParams p, int left, int top) {
    const int2 at = placeInPlane(p.tiling.width);
    const int channel = groupY();
    const Offset area = p.tiling.width * p.tiling.height;
    const double scale = 1.0 / area;
    UNROLL
    for (int i = 0; i < TILE_STAGE_ROWS; ++i) {
        const double m = maskAt(mask, templ, at.x - left, at.y + i - top, channel);
        const float sample = sampleAt(pixels, templ.pixels, at.x - left, at.y + i - top, channel);
        GLOBAL double* target = planes + (channel * area + (at.y + i) * p.tiling.width + at.x);
        *target = scale * factorOf(sample, m, terms, channel, p.map.measure);
        if (channel < p.planes.weightPlanes)
            target[p.tiling.channels * area] = scale * m * m;
        if (channel < p.planes.maskPlanes)
            target[(p.tiling.channels + p.planes.weightPlanes) * area] = scale * m;
    }
}

KERNEL(multiplyTileSpectra, TILE_STAGE_THREADS)
(GLOBAL const double2* image, GLOBAL const double2* templ, GLOBAL double2* results, TileScoreParams p) {
    const Tiling t = p.tiling;
    const Offset area = spectrumArea(t);
    const uint index = groupX() * TILE_STAGE_THREADS + threadIndex();
    if (index >= area)
        return;
    image += groupY() * (t.channels + t.squarePlanes) * area + index;
    templ += index;
    results += groupY() * p.planes.resultPlanes * area + index;
    GLOBAL const double2* weights = templ + t.channels * area;
    GLOBAL const double2* masks = weights + p.planes.weightPlanes * area;
    double2 zero;
    zero.x = zero.y = 0.0;
    double2 product = zero;
    double2 energy = zero;
    for (int channel = 0; channel < t.channels; ++channel) {
        const double2 samples = image[channel * area];
        const Offset maskPlane = p.planes.weightPlanes > 1 ? channel * area : 0;
        product = addTimesConjugate(product, samples, templ[channel * area]);
        if (channel < t.squarePlanes)
            energy = addTimesConjugate(energy, image[(t.channels + channel) * area], weights[maskPlane]);
        if (p.planes.sumPlanes > 0)
            results[(2 + channel) * area] = addTimesConjugate(zero, samples, weights[maskPlane]);
        if (p.planes.maskPlanes > 0)
            results[(2 + t.channels + channel) * area] = addTimesConjugate(zero, samples, masks[maskPlane]);
    }
    results[0] = product;
    if (t.squarePlanes > 0)
        results[area] = energy;
}

/// A spectrum's first term is its plane's sum.
DEVICE double energyOfTile(GLOBAL const double2* image, Tiling t) {
    double energy = 0.0;
    for (int plane = 0; plane < t.squarePlanes; ++plane)
        energy += image[(groupY() * (t.channels + t.squarePlanes) + t.channels + plane) * spectrumArea(t)].x;
    return energy;
}

/// About the window's means, if it has sums.
DEVICE double energyOfWindow(GLOBAL const double* results, GLOBAL const TemplateTerms* terms,
                             TileScoreParams p) {
    const Offset area = p.tiling.width * p.tiling.height;
    double energy = p.tiling.squarePlanes > 0 ? results[area] : 0.0;
    for (int channel = 0; channel < p.planes.sumPlanes; ++channel) {
        const double weighted = results[(2 + channel) * area];
        const double masked =
            p.planes.maskPlanes > 0 ? results[(2 + p.planes.sumPlanes + channel) * area] : weighted;
        const double mean = masked * as_double(terms->channels[channel].inverseMaskSum);
        energy -= mean * (2.0 * weighted - mean * as_double(terms->channels[channel].weightSum));
    }
    return energy;
}

KERNEL(scoreTiles, TILE_STAGE_THREADS)
(GLOBAL const double2* image, GLOBAL const double* results, GLOBAL const TemplateTerms* terms,
 GLOBAL uchar* scores, GLOBAL uint* needsRepair, TileScoreParams p) {
    const Tiling t = p.tiling;
    const int2 at = placeInPlane(t.stepX);
    const int x = leftOfTile(t) + at.x;
    const int y = topOfTile(t) + at.y;
    const int rows = x < p.map.width ? min(t.stepY - at.y, p.map.height - y) : 0;
    if (rows <= 0)
        return;
    const Precision precision = precisionOf(energyOfTile(image, t), terms, t.channels, p.map);
    results += (Offset)groupY() * p.planes.resultPlanes * t.width * t.height + at.y * t.width + at.x;
    double products[TILE_STAGE_ROWS];
    double energies[TILE_STAGE_ROWS];
    double largest = 0.0;
    UNROLL
    for (int i = 0; i < TILE_STAGE_ROWS; ++i) {
        products[i] = results[min(i, rows - 1) * t.width];
        energies[i] = energyOfWindow(results + min(i, rows - 1) * t.width, terms, p);
        largest = fmax(largest, squaredDifference(products[i], energies[i], precision));
    }
    UNROLL
    for (int i = 0; i < TILE_STAGE_ROWS; ++i)
        if (i < rows)
            storeScore(scoreAt(scores, p.map, x, y + i),
                       t.squarePlanes > 0 ? checkedScore(products[i], energies[i], largest, precision, p.map)
                                          : plainScore(products[i], p.map),
                       needsRepair);
}

END_SHARED_TYPES
