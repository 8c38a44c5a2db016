#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_FLOAT_SCORE_KERNELS(X)                                                                       \
    X(tallyTemplate, "templates/template_moments")                                                           \
    X(summariseTemplate, "templates/template_moments")                                                       \
    X(scorePlainDifferences, "templates/score_directly")                                                     \
    X(scoreDifferences, "templates/score_directly")                                                          \
    X(scoreProducts, "templates/score_directly")                                                             \
    X(scoreNormedProducts, "templates/score_directly")                                                       \
    X(scoreCentredProducts, "templates/score_directly")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FLOAT_SCORE_KERNELS)

// These need doubles.
#define GPUFEAT_SPECTRAL_SCORE_KERNELS(X)                                                                    \
    X(transformImageRows, "templates/strip_transforms")                                                      \
    X(transformTemplateRows, "templates/strip_transforms")                                                   \
    X(transformTemplateColumns, "templates/strip_transforms")                                                \
    X(correlateSingleColumns, "templates/strip_transforms")                                                  \
    X(correlateSummedColumns, "templates/strip_transforms")                                                  \
    X(scorePlainRows, "templates/strip_scores")                                                              \
    X(scoreRowsWithEnergies, "templates/strip_scores")                                                       \
    X(scoreWeightedRows, "templates/strip_scores")                                                           \
    X(roundRows, "templates/strip_scores")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_SPECTRAL_SCORE_KERNELS)

// For the last, ask Job::hasFastKernels() first.
#define GPUFEAT_BYTE_SCORE_KERNELS(X)                                                                        \
    X(scoreSmallTemplate, "templates/score_small_template")                                                  \
    X(stageImageBytes, "templates/stage_bytes")                                                              \
    X(stageTemplateBytes, "templates/stage_bytes")                                                           \
    X(sumWindowColumns, "templates/window_columns")                                                          \
    X(correlateBytes, "templates/correlate_bytes")                                                           \
    X(finishGrayCoefficients, "templates/finish_byte_scores")                                                \
    X(finishFromColumns, "templates/finish_byte_scores")                                                     \
    X(finishFromMaps, "templates/finish_byte_scores")                                                        \
    X(correlateOnTensorCores, "")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_BYTE_SCORE_KERNELS)
