#pragma once

#include "ops/template_search/kernels/template_search.h"
#include "ops/template_search/settings.hpp"

namespace cv::gpufeat::impl {

/// The sizes and steps of a search over poses.
struct PosePlan {
    /// Refuses a search that has too many poses to list.
    PosePlan(const TemplateSearchSettings& settings, Size image, Size templ);

    CoarseTurns turns{};
    /// One for each scale, the smallest and so the one with most cells first.
    std::vector<CoarseParams> passes;
    /// Room for the peaks of all passes.
    int slots = 0;
    RefineParams refinement{};
    /// Groups that share a level of the template.
    int modelSlices = 0;
    /// How many candidates each stage of refinement takes.
    int earlyCandidates = 0;
    int lateCandidates = 0;
};

inline Grid gridOf(const CoarseParams& pass) {
    return {pass.tilesAcross * divUp(pass.plane.height, COARSE_INNER),
            divUp(pass.turns.turns, COARSE_TILE_ANGLES)};
}

} // namespace cv::gpufeat::impl
