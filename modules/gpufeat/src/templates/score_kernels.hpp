#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_FLOAT_SCORE_KERNELS(X)                                                                       \
    X(tallyTemplate, "template_moments")                                                                     \
    X(summariseTemplate, "template_moments")                                                                 \
    X(scorePlainDifferences, "score_directly")                                                               \
    X(scoreDifferences, "score_directly")                                                                    \
    X(scoreProducts, "score_directly")                                                                       \
    X(scoreNormedProducts, "score_directly")                                                                 \
    X(scoreCentredProducts, "score_directly")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FLOAT_SCORE_KERNELS)

// These need doubles.
#define GPUFEAT_SPECTRAL_SCORE_KERNELS(X)                                                                    \
    X(transformImageRows, "strip_transforms")                                                                \
    X(transformTemplateRows, "strip_transforms")                                                             \
    X(transformTemplateColumns, "strip_transforms")                                                          \
    X(correlateSingleColumns, "strip_transforms")                                                            \
    X(correlateSummedColumns, "strip_transforms")                                                            \
    X(scorePlainRows, "strip_scores")                                                                        \
    X(scoreRowsWithEnergies, "strip_scores")                                                                 \
    X(scoreWeightedRows, "strip_scores")                                                                     \
    X(roundRows, "strip_scores")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_SPECTRAL_SCORE_KERNELS)

// For the last, ask Job::hasFastKernels() first.
#define GPUFEAT_BYTE_SCORE_KERNELS(X)                                                                        \
    X(scoreSmallTemplate, "score_small_template")                                                            \
    X(stageImageBytes, "stage_bytes")                                                                        \
    X(stageTemplateBytes, "stage_bytes")                                                                     \
    X(sumWindowColumns, "window_columns")                                                                    \
    X(correlateBytes, "correlate_bytes")                                                                     \
    X(finishGrayCoefficients, "finish_byte_scores")                                                          \
    X(finishFromColumns, "finish_byte_scores")                                                               \
    X(finishFromMaps, "finish_byte_scores")                                                                  \
    X(correlateOnTensorCores, "")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_BYTE_SCORE_KERNELS)
