#pragma once

// From the sums that transforms give to scores. A score that rounding could have spoilt is left as NaN, and a
// flag is set, for score_directly.cl to compute it. Include a precision first.

#include "ops/templates/kernels/score_rules.cl"
#include "primitives/numbers/kernels/doubles.cl"

/// For windows of one tile.
typedef struct {
    Real templateEnergy;
    Rough rounding; // a bound on that of a window's energy
    float templateNorm;
    float flatBelow; // a window with less energy has none; minus infinity if rounding hides that
    bool canRound;   // whether sums are whole numbers, and known to be near them
    bool isTemplateFlat;
} Precision;

/// @param tileEnergy The sum of squares of all that went through a transform together.
DEVICE Precision precisionOf(Rough tileEnergy, GLOBAL const TemplateTerms* terms, int channels,
                             ScoreRules rules) {
    float weight = 0.0f;
    float leastWeight = 0x1p100f;
    for (int channel = 0; channel < channels; ++channel) {
        weight = fmax(weight, terms->channels[channel].greatestWeight);
        leastWeight = fmin(leastWeight, terms->channels[channel].leastWeight);
    }
    const Double energy = rules.measure == MEASURE_CCOEFF ? terms->spread : terms->energy;
    const Rough rounding =
        RELATIVE_ROUNDING * (tileEnergy * weight + 4.0f * roughOf(realOfDouble(terms->energy))) +
        UNDERFLOW_ROUNDING * fmax(weight, 1.0f);
    // Whole numbers that are not all equal have an energy of at least half the least weight.
    const bool showsFlat = rules.hasWholeSamples && rounding < 0.2f * leastWeight;
    const Precision precision = {realOfDouble(energy),
                                 rounding,
                                 sqrtRounded(floatOfDouble(energy)),
                                 showsFlat ? 0.25f * leastWeight : -INFINITY,
                                 rules.isWhole && rounding < 0.2f,
                                 isZeroDouble(energy)};
    return precision;
}

DEVICE Real squaredDifference(Real product, Real energy, Precision precision) {
    return realDifference(realSum(energy, precision.templateEnergy), realScaled(product, 2.0f));
}

DEVICE float finiteScore(float score) { return isfinite(score) ? score : noScore(); }

/// For a method that needs no energies. Adding zero takes the sign off a zero.
DEVICE float plainScore(Real product, ScoreRules rules) {
    return finiteScore((float)(rules.isWhole && rules.measure == MEASURE_CCORR
                                   ? roughOf(nearestWhole(product)) + 0.0f
                                   : roughOf(product)));
}

/// @param largestDifference Among some windows of the map, for TM_SQDIFF's bound.
DEVICE float checkedScore(Real product, Real windowEnergy, float largestDifference, Precision precision,
                          ScoreRules rules) {
    Rough score = roughOf(product);
    if (rules.measure == MEASURE_SQDIFF) {
        const Real difference = squaredDifference(product, windowEnergy, precision);
        score = roughOf(difference);
        score = score < precision.rounding ? 0.0f : rules.isWhole ? roughOf(nearestWhole(difference)) : score;
    }
    if (!rules.isNormed)
        return precision.canRound || largestDifference > 4e6f * precision.rounding ? finiteScore((float)score)
                                                                                   : noScore();
    Rough energy = roughOf(windowEnergy);
    if (energy < precision.flatBelow)
        energy = 0.0f;
    else if (!(energy >= 2e4f * precision.rounding))
        return noScore();
    return normalisedScore(rules, (float)score, sqrtRounded((float)energy) * precision.templateNorm,
                           precision.isTemplateFlat);
}

DEVICE void storeScore(GLOBAL float* place, float score, GLOBAL uint* needsRepair) {
    *place = score;
    if (isnan(score))
        atomic_or(needsRepair, 1U);
}
