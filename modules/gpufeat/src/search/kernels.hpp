#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_TEMPLATE_SEARCH_KERNELS(X)                                                                   \
    X(listMapPeaks, "list_map_peaks")                                                                        \
    X(importFloatGray, "make_float_planes")                                                                  \
    X(halveFloatPlane, "make_float_planes")                                                                  \
    X(resampleFloatPlane, "make_float_planes")                                                               \
    X(turnTemplate, "turn_template")                                                                         \
    X(sampleTemplate, "model_template")                                                                      \
    X(modelTemplate, "model_template")                                                                       \
    X(scoreCoarsely, "score_coarsely")                                                                       \
    X(shortlistPoses, "shortlist_poses")                                                                     \
    X(thinPoses, "shortlist_poses")                                                                          \
    X(refineManyPoses, "refine_poses")                                                                       \
    X(refineBestPoses, "refine_poses")                                                                       \
    X(chooseMatches, "choose_matches")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_TEMPLATE_SEARCH_KERNELS)
