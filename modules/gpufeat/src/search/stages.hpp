#pragma once

#include "kernels/search/template_search.h"
#include "search/settings.hpp"
#include "templates/score_maps.hpp"

namespace cv::gpufeat::impl {

struct SearchedArrays {
    DeviceImage image;
    DeviceImage templ;
    DeviceImage mask;
};

/// Candidates in no order, each a score and an index into `source`.
struct CandidateList {
    BufferHandle entries;
    /// Counted scratch, which the last kernel to read the list sets back to 0.
    BufferHandle length;
    /// A map of scores, or the poses.
    BufferHandle source;
};

constexpr size_t candidateBytes = sizeof(Offset);

inline Grid planeGrid(int width, int height, int planes = 1) {
    return {divUp(width, PLANE_TILE_WIDTH) * divUp(height, PLANE_TILE_HEIGHT), planes};
}

/// Fills `rows` with a row for each of maxMatches, and `count` with one int.
void enqueueSearch(Job& job, const TemplateSearchSettings& settings, const SearchedArrays& arrays,
                   DeviceRows rows, DeviceRows count);

} // namespace cv::gpufeat::impl
