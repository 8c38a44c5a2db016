#pragma once

#include "primitives/pyramid/kernels/pyramid.h"

#include <vector>

namespace cv::gpufeat::impl {

struct TiledRun {
    PyramidRun params;
    int tileCount;
};

/// Plans a run from `source` through as many of `chain` as fit in a group's local memory, at least one,
/// and appends its TileAxis records to `axes`.
TiledRun tileRun(const Level& source, std::vector<Level> chain, std::vector<unsigned>& axes);

} // namespace cv::gpufeat::impl
