#pragma once

// What every way of scoring a template shares.

#include "ops/templates/kernels/score_maps.h"
#include "primitives/correlation/kernels/template_samples.cl"

DEVICE float noScore(void) { return as_float(0x7FC00000U); }

/// Stock OpenCV's conventions where there is nothing to divide by. `norms` is the window's times the
/// template's. Under a mask, stock gives a flat template NaN, which passes no threshold; nor does 0.
DEVICE float normalisedScore(ScoreRules rules, float score, float norms, bool isTemplateFlat) {
    if (!isfinite(score) || !isfinite(norms))
        return noScore();
    if (rules.measure == MEASURE_CCOEFF && isTemplateFlat)
        return rules.hasMask ? 0.0f : 1.0f;
    if (norms == 0.0f)
        return rules.measure == MEASURE_SQDIFF ? 1.0f : 0.0f;
    return copysign(divideRounded(fmin(fabs(score), norms), norms), score);
}
