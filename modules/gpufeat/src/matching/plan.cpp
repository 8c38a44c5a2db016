#include "matching/plan.hpp"

#include "kernels/tensor_search.h"
#include "matching/kernels.hpp"

namespace cv::gpufeat::impl {
namespace {

// Shortest first.
constexpr TensorKernels tensorKernels[] = {
    {METRIC_BITS, 32, kernel::searchBits256Narrow, kernel::searchBits256Wide, {}},
    {METRIC_BITS, 64, kernel::searchBits512Narrow, kernel::searchBits512Wide, {}},
    {METRIC_BYTES_L2, 128, kernel::searchBytes128Narrow, kernel::searchBytes128Wide, {}},
    {METRIC_FLOATS_L2, 512, kernel::searchFloats128Narrow, kernel::searchFloats128Wide,
     kernel::reduceFloats128},
    {METRIC_FLOATS_L2, 1024, kernel::searchFloats256Narrow, kernel::searchFloats256Wide,
     kernel::reduceFloats256}};

// A split of fewer train rows does not repay the launch that merges it.
constexpr int minTensorSplitRows = 2048;
constexpr int minSharedSplitRows = 2 * SEARCH_TILE;
// Groups for each compute unit, so that the last to finish leave few units idle.
constexpr int tensorGroupsPerUnit = 4;
constexpr int sharedGroupsPerUnit = 8;
constexpr int minReducedRows = 32;

int metricOf(int norm, int depth) {
    if (norm == NORM_HAMMING || norm == NORM_HAMMING2)
        return METRIC_BITS;
    if (norm == NORM_L1)
        return depth == CV_8U ? METRIC_BYTES_L1 : METRIC_FLOATS_L1;
    return depth == CV_8U ? METRIC_BYTES_L2 : METRIC_FLOATS_L2;
}

/// Splits the train rows until there are about that many groups.
Grid gridFor(SearchShape shape, int tileQueries, int wantedGroups, int minSplitRows) {
    const int tiles = divUp(shape.queries, tileQueries);
    const int64 splits = wantedGroups / std::max<int64>(int64{tiles} * shape.pairs, 1);
    return {tiles,
            static_cast<int>(std::clamp<int64>(splits, 1, std::max(shape.trainRows / minSplitRows, 1))),
            shape.pairs};
}

int64 groupsOf(Grid grid) { return int64{grid.x} * grid.y * grid.z; }

/// One group for nearly every unit is best, as it needs the fewest splits.
Grid tensorGridFor(SearchShape shape, int tileQueries, int computeUnits) {
    const Grid single = gridFor(shape, tileQueries, computeUnits, minTensorSplitRows);
    const bool isEven = groupsOf(single) <= computeUnits && groupsOf(single) >= computeUnits * 3 / 4;
    return isEven && tileQueries > NARROW_QUERIES
               ? single
               : gridFor(shape, tileQueries, tensorGroupsPerUnit * computeUnits, minTensorSplitRows);
}

} // namespace

Comparison::Comparison(int norm, DescriptorFormat format, bool mayUseTensorCores)
    : metric(metricOf(norm, format.depth)), finish(norm == NORM_L2         ? FINISH_ROOT
                                                   : norm == NORM_HAMMING2 ? FINISH_HALF
                                                                           : FINISH_NONE),
      sourceBytes(format.length * CV_ELEM_SIZE(format.depth)),
      rowBytes(roundUp(finish == FINISH_HALF ? 2 * sourceBytes : sourceBytes, QUAD_BYTES)) {
    for (const TensorKernels& kernels : tensorKernels)
        if (mayUseTensorCores && !tensor && kernels.metric == metric && kernels.rowBytes >= rowBytes)
            tensor = &kernels;
    // Floats are padded as they are reduced.
    if (tensor && !tensor->reduce)
        rowBytes = tensor->rowBytes;
}

bool paysToReduce(SearchShape shape) { return std::min(shape.queries, shape.trainRows) >= minReducedRows; }

SearchLaunch planSearch(const TensorKernels* tensor, SearchShape shape, int computeUnits) {
    if (!tensor)
        return {kernel::searchNeighbours,
                gridFor(shape, SEARCH_TILE, sharedGroupsPerUnit * computeUnits, minSharedSplitRows)};
    const Grid wide = tensorGridFor(shape, WIDE_QUERIES(tensor->rowBytes), computeUnits);
    if (shape.queries > NARROW_QUERIES && groupsOf(wide) >= computeUnits / 2)
        return {tensor->wide, wide};
    return {tensor->narrow, tensorGridFor(shape, NARROW_QUERIES, computeUnits)};
}

} // namespace cv::gpufeat::impl
