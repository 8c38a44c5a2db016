#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_TEMPLATE_SEARCH_KERNELS(X)                                                                   \
    X(listMapPeaks, "search/list_map_peaks")                                                                 \
    X(importFloatGray, "search/make_float_planes")                                                           \
    X(halveFloatPlane, "search/make_float_planes")                                                           \
    X(resampleFloatPlane, "search/make_float_planes")                                                        \
    X(turnTemplate, "search/turn_template")                                                                  \
    X(sampleTemplate, "search/model_template")                                                               \
    X(modelTemplate, "search/model_template")                                                                \
    X(scoreCoarsely, "search/score_coarsely")                                                                \
    X(shortlistPoses, "search/shortlist_poses")                                                              \
    X(thinPoses, "search/shortlist_poses")                                                                   \
    X(refineManyPoses, "search/refine_poses")                                                                \
    X(refineBestPoses, "search/refine_poses")                                                                \
    X(chooseMatches, "search/choose_matches")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_TEMPLATE_SEARCH_KERNELS)
