#pragma once

// From the sums that transforms give to scores. A score that rounding could have spoilt is left as NaN, and a
// flag is set, for score_directly.cl to compute it.

#include "ops/templates/kernels/score_rules.cl"

/// For windows of one tile.
typedef struct {
    double templateEnergy;
    double rounding; // a bound on that of a window's energy
    float templateNorm;
    float flatBelow; // a window with less energy has none; minus infinity if rounding hides that
    bool canRound;   // whether sums are whole numbers, and known to be near them
} Precision;

/// @param tileEnergy The sum of squares of all that went through a transform together.
DEVICE Precision precisionOf(double tileEnergy, GLOBAL const TemplateTerms* terms, int channels,
                             ScoreRules rules) {
    float weight = 0.0f;
    float leastWeight = 0x1p100f;
    for (int channel = 0; channel < channels; ++channel) {
        weight = fmax(weight, terms->channels[channel].greatestWeight);
        leastWeight = fmin(leastWeight, terms->channels[channel].leastWeight);
    }
    const double energy = as_double(rules.measure == MEASURE_CCOEFF ? terms->spread : terms->energy);
    const double rounding = 1e-15 * (tileEnergy * weight + 4.0 * as_double(terms->energy));
    // Whole numbers that are not all equal have an energy of at least half the least weight.
    const bool showsFlat = rules.hasWholeSamples && rounding < 0.2 * leastWeight;
    const Precision precision = {energy, rounding, sqrtRounded((float)energy),
                                 showsFlat ? 0.25f * leastWeight : -INFINITY,
                                 rules.isWhole && rounding < 0.2};
    return precision;
}

DEVICE double squaredDifference(double product, double energy, Precision precision) {
    return energy + precision.templateEnergy - 2.0 * product;
}

/// For a method that needs no energies.
DEVICE float plainScore(double product, ScoreRules rules) {
    const float score = rules.isWhole && rules.measure == MEASURE_CCORR ? rint(product) + 0.0 : product;
    return isfinite(score) ? score : noScore();
}

/// @param largestDifference Among some windows of the map, for TM_SQDIFF's bound.
DEVICE float checkedScore(double product, double energy, double largestDifference, Precision precision,
                          ScoreRules rules) {
    double score = product;
    if (rules.measure == MEASURE_SQDIFF) {
        score = squaredDifference(product, energy, precision);
        score = score < precision.rounding ? 0.0 : precision.canRound ? rint(score) : score;
    }
    if (!rules.isNormed)
        return precision.canRound || largestDifference > 4e6 * precision.rounding ? plainScore(score, rules)
                                                                                  : noScore();
    if (energy < precision.flatBelow)
        energy = 0.0;
    else if (!(energy >= 2e4 * precision.rounding))
        return noScore();
    return normalisedScore(rules, (float)score, sqrtRounded((float)energy) * precision.templateNorm,
                           precision.templateEnergy == 0.0);
}

DEVICE void storeScore(GLOBAL float* place, float score, GLOBAL uint* needsRepair) {
    *place = score;
    if (isnan(score))
        atomic_or(needsRepair, 1U);
}
