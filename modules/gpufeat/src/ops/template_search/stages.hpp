#pragma once

#include "ops/template_search/kernels/template_search.h"
#include "ops/template_search/settings.hpp"
#include "ops/template_search/template_model.hpp"
#include "ops/templates/score_maps.hpp"
#include "primitives/pyramid/float_pyramid.hpp"

namespace cv::gpufeat::impl {

struct SearchedArrays {
    DeviceImage image;
    /// Where that lies in the caller's image.
    Point corner;
    /// For a search over poses. Without them, the peaks of the template's score map are the candidates.
    std::vector<SoughtPart> parts;
    DeviceImage templ;
    DeviceImage mask;
};

/// Candidates in no order, each a score and an index into `source`.
struct CandidateList {
    DevicePointer<Candidate> entries;
    /// Zeroed scratch, which the last kernel to read the list sets back to 0.
    DevicePointer<uint> length;
    /// A map of scores, or the poses.
    DeviceBytes source;
};

/// Fills `rows` with that many fields for each of maxMatches, and `count` with one int.
void enqueueSearch(Job& job, const TemplateSearchSettings& settings, const SearchedArrays& arrays, int fields,
                   DeviceRows rows, DeviceRows count);

} // namespace cv::gpufeat::impl
