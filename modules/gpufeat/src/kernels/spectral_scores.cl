// The stages around the transforms. A score that their rounding could have spoilt is left as NaN, for
// score_directly.cl to compute.

#include "kernels/score_rules.cl"
#include "kernels/spectral_scores.h"

BEGIN_SHARED_TYPES

/// The first of a thread's places in a plane, which lie below one another. The grid's second axis is the
/// tile.
DEVICE int2 placeInPlane(int width) {
    const uint index = groupX() * SPECTRAL_THREADS + threadIndex();
    int2 place;
    place.x = index % width;
    place.y = index / width * SPECTRAL_ROWS;
    return place;
}

DEVICE int leftOfTile(Tiling t) { return (t.firstTile + groupY()) % t.tilesAcross * t.stepX; }
DEVICE int topOfTile(Tiling t) { return (t.firstTile + groupY()) / t.tilesAcross * t.stepY; }
DEVICE Offset spectrumArea(Tiling t) { return (t.width / 2 + 1) * t.height; }

KERNEL(fillImageTiles, SPECTRAL_THREADS)
(GLOBAL const uchar* pixels, GLOBAL double* planes, SourceImage image, Tiling t, int left, int top) {
    const int2 at = placeInPlane(t.width);
    const Offset area = t.width * t.height;
    planes += groupY() * (t.channels + t.squarePlanes) * area + at.y * t.width + at.x;
    double squares[SPECTRAL_ROWS] = {0.0};
    for (int channel = 0; channel < t.channels; ++channel) {
        float samples[SPECTRAL_ROWS];
        UNROLL
        for (int i = 0; i < SPECTRAL_ROWS; ++i)
            samples[i] =
                sampleAt(pixels, image, leftOfTile(t) + at.x - left, topOfTile(t) + at.y + i - top, channel);
        const int squarePlane = channel - (t.channels - t.squarePlanes);
        UNROLL
        for (int i = 0; i < SPECTRAL_ROWS; ++i) {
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
KERNEL(fillTemplatePlanes, SPECTRAL_THREADS)
(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL const TemplateTerms* terms,
 GLOBAL double* planes, SourceTemplate templ, TileScoreParams p, int left, int top) {
    const int2 at = placeInPlane(p.tiling.width);
    const int channel = groupY();
    const Offset area = p.tiling.width * p.tiling.height;
    const double scale = 1.0 / area;
    const bool centres = p.map.measure == MEASURE_CCOEFF;
    const ChannelTerms own = terms->channels[channel];
    const double mean = centres ? as_double(own.mean) : 0.0;
    // Factors that sum to zero take the window's mean off too.
    const double excess = centres ? as_double(own.centredSum) * as_double(own.inverseMaskSum) : 0.0;
    UNROLL
    for (int i = 0; i < SPECTRAL_ROWS; ++i) {
        const double m = maskAt(mask, templ, at.x - left, at.y + i - top, channel);
        const double sample =
            m == 0.0 ? 0.0f : sampleAt(pixels, templ.pixels, at.x - left, at.y + i - top, channel);
        GLOBAL double* target = planes + (channel * area + (at.y + i) * p.tiling.width + at.x);
        *target = scale * m * (m * (sample - mean) - excess);
        if (channel < p.planes.weightPlanes)
            target[p.tiling.channels * area] = scale * m * m;
        if (channel < p.planes.maskPlanes)
            target[(p.tiling.channels + p.planes.weightPlanes) * area] = scale * m;
    }
}

DEVICE double2 addCorrelation(double2 sum, double2 image, double2 templ) {
    sum.x = fma(image.x, templ.x, fma(image.y, templ.y, sum.x));
    sum.y = fma(image.y, templ.x, fma(-image.x, templ.y, sum.y));
    return sum;
}

KERNEL(multiplyTileSpectra, SPECTRAL_THREADS)
(GLOBAL const double2* image, GLOBAL const double2* templ, GLOBAL double2* results, TileScoreParams p) {
    const Tiling t = p.tiling;
    const Offset area = spectrumArea(t);
    const uint index = groupX() * SPECTRAL_THREADS + threadIndex();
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
        product = addCorrelation(product, samples, templ[channel * area]);
        if (channel < t.squarePlanes)
            energy = addCorrelation(energy, image[(t.channels + channel) * area], weights[maskPlane]);
        if (p.planes.sumPlanes > 0)
            results[(2 + channel) * area] = addCorrelation(zero, samples, weights[maskPlane]);
        if (p.planes.maskPlanes > 0)
            results[(2 + t.channels + channel) * area] = addCorrelation(zero, samples, masks[maskPlane]);
    }
    results[0] = product;
    if (t.squarePlanes > 0)
        results[area] = energy;
}

/// A bound on the rounding of a window's energy: several units in the last place of the whole tile's, which
/// is its spectra's first term.
DEVICE double roundingOfEnergy(GLOBAL const double2* image, GLOBAL const TemplateTerms* terms, Tiling t) {
    double tileEnergy = 0.0;
    for (int plane = 0; plane < t.squarePlanes; ++plane)
        tileEnergy +=
            image[(groupY() * (t.channels + t.squarePlanes) + t.channels + plane) * spectrumArea(t)].x;
    float weight = 0.0f;
    for (int channel = 0; channel < t.channels; ++channel)
        weight = fmax(weight, terms->channels[channel].greatestWeight);
    return 1e-15 * (tileEnergy * weight + as_double(terms->energy));
}

DEVICE float scoreOfWindow(GLOBAL const double* results, GLOBAL const TemplateTerms* terms, TileScoreParams p,
                           double rounding) {
    const Offset area = p.tiling.width * p.tiling.height;
    double score = results[0];
    if (p.tiling.squarePlanes == 0)
        return isfinite((float)score) ? (float)score : noScore();
    double energy = results[area];
    for (int channel = 0; channel < p.planes.sumPlanes; ++channel) {
        const double weighted = results[(2 + channel) * area];
        const double masked =
            p.planes.maskPlanes > 0 ? results[(2 + p.planes.sumPlanes + channel) * area] : weighted;
        const double mean = masked * as_double(terms->channels[channel].inverseMaskSum);
        energy -= mean * (2.0 * weighted - mean * as_double(terms->channels[channel].weightSum));
    }
    const double templateEnergy = as_double(p.map.measure == MEASURE_CCOEFF ? terms->spread : terms->energy);
    const bool canRound = p.isWhole && rounding < 0.2;
    if (p.map.measure == MEASURE_SQDIFF) {
        score = energy + templateEnergy - 2.0 * score;
        score = canRound ? fabs(rint(score)) : score;
        // Normalised, it need only keep its sign and an exact match's zero.
        if (!canRound && !(score > (p.map.isNormed ? 1.0 : 2e6) * rounding))
            return noScore();
    }
    if (!p.map.isNormed)
        return isfinite((float)score) ? (float)score : noScore();
    // Whole numbers that are not all equal have an energy of at least a half.
    if (canRound && energy < 0.25)
        energy = 0.0;
    else if (!(energy >= 2e4 * rounding))
        return noScore();
    return normalisedScore(p.map.measure, (float)score,
                           sqrtRounded((float)energy) * sqrtRounded((float)templateEnergy),
                           templateEnergy == 0.0);
}

KERNEL(scoreTiles, SPECTRAL_THREADS)
(GLOBAL const double2* image, GLOBAL const double* results, GLOBAL const TemplateTerms* terms,
 GLOBAL uchar* scores, TileScoreParams p) {
    const Tiling t = p.tiling;
    const int2 at = placeInPlane(t.stepX);
    const int x = leftOfTile(t) + at.x;
    const int y = topOfTile(t) + at.y;
    const int rows = x < p.map.width ? min(t.stepY - at.y, p.map.height - y) : 0;
    if (rows <= 0)
        return;
    const double rounding = roundingOfEnergy(image, terms, t);
    results += (Offset)groupY() * p.planes.resultPlanes * t.width * t.height + at.y * t.width + at.x;
    float found[SPECTRAL_ROWS];
    UNROLL
    for (int i = 0; i < SPECTRAL_ROWS; ++i)
        found[i] = scoreOfWindow(results + min(i, rows - 1) * t.width, terms, p, rounding);
    UNROLL
    for (int i = 0; i < SPECTRAL_ROWS; ++i)
        if (i < rows)
            *scoreAt(scores, p.map, x, y + i) = found[i];
}

END_SHARED_TYPES
