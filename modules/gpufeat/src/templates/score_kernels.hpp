#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_FLOAT_SCORE_KERNELS(X)                                                                       \
    X(tallyTemplate, "template_moments")                                                                     \
    X(summariseTemplate, "template_moments")                                                                 \
    X(scoreDifferences, "score_directly")                                                                    \
    X(scoreProducts, "score_directly")                                                                       \
    X(scoreNormedProducts, "score_directly")                                                                 \
    X(scoreCentredProducts, "score_directly")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FLOAT_SCORE_KERNELS)
