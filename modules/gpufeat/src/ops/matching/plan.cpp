#include "ops/matching/plan.hpp"

#include "ops/matching/tuning.hpp"

namespace cv::gpufeat::impl {

/// The CUDA-only kernels for one kind and length of row.
struct CudaScan {
    int metric;
    int rowBytes; // the longest
    ScanKernel narrow;
    ScanKernel wide;
    bool takesBitsAsBytes = false;
};

namespace {

// Shortest first.
constexpr CudaScan cudaScans[] = {
    {METRIC_BITS, 32, kernel::nearestBits256Narrow, kernel::nearestBits256Wide},
    {METRIC_BITS, 64, kernel::nearestBits512Narrow, kernel::nearestBits512Wide},
    {METRIC_BITS, 32, kernel::nearestBits256AsBytesNarrow, kernel::nearestBits256AsBytesWide, true},
    {METRIC_BITS, 64, kernel::nearestBits512AsBytesNarrow, kernel::nearestBits512AsBytesWide, true},
    {METRIC_BYTES_L2, 128, kernel::nearestBytes128Narrow, kernel::nearestBytes128Wide},
    {METRIC_FLOATS_L2, 512, kernel::nearestFloats128Narrow, kernel::nearestFloats128Wide},
    {METRIC_FLOATS_L2, 1024, kernel::nearestFloats256Narrow, kernel::nearestFloats256Wide}};

constexpr TiledKernel directScan{kernel::scanDirectly, DIRECT_QUERIES};

// The selection numbers the rows of a batch of parts with an int.
constexpr int maxSplitRows = 1 << 20;
constexpr int maxSplits = 65535;

int metricOf(int norm, int depth) {
    if (norm == NORM_HAMMING || norm == NORM_HAMMING2)
        return METRIC_BITS;
    if (norm == NORM_L1)
        return depth == CV_8U ? METRIC_BYTES_L1 : METRIC_FLOATS_L1;
    return depth == CV_8U ? METRIC_BYTES_L2 : METRIC_FLOATS_L2;
}

bool suitsProducts(int metric, int length, MatchShape shape) {
    if (metric == METRIC_FLOATS_L2)
        return length >= tuning::minReducedLength &&
               std::min(shape.queries, shape.trainRows) >= tuning::minReducedRows;
    return metric == METRIC_BITS || (metric == METRIC_BYTES_L2 && length <= MAX_BYTE_PRODUCTS);
}

bool hasManyQueriesOfFewRows(MatchShape shape) {
    return shape.queries >= tuning::leastDirectQueries && shape.trainRows <= tuning::mostDirectTrainRows;
}

TiledKernel scanFor(const Comparison& comparison) {
    if (!comparison.usesProducts)
        return directScan;
    if (comparison.metric == METRIC_BITS)
        return {comparison.takesBitsAsBytes ? kernel::scanBitsAsBytes : kernel::scanBits, PRODUCT_QUERIES};
    return {comparison.metric == METRIC_BYTES_L2 ? kernel::scanBytes : kernel::scanFloats, PRODUCT_QUERIES};
}

double queryTilesOf(MatchShape shape, int tileQueries) {
    return 1.0 * divUp(shape.queries, tileQueries) * shape.pairs;
}

/// One wide group for nearly every unit is best, as it needs the fewest splits.
int cudaSplitsFor(MatchShape shape, int tileQueries, int computeUnits) {
    const double tiles = queryTilesOf(shape, tileQueries);
    const auto splitsFor = [&](int groups) {
        return std::clamp(static_cast<int>(groups / tiles), 1,
                          std::max(shape.trainRows / tuning::minCudaSplitRows, 1));
    };
    const double share = tiles * splitsFor(computeUnits) / computeUnits;
    const bool isEven = tileQueries > NARROW_QUERIES && share >= tuning::leastShareOfUnits && share <= 1;
    return splitsFor(isEven ? computeUnits : tuning::cudaGroupsPerUnit * computeUnits);
}

TiledKernel cudaScanFor(const CudaScan& cudaScan, MatchShape shape, int computeUnits) {
    const int wide = WIDE_QUERIES(cudaScan.rowBytes, cudaScan.takesBitsAsBytes);
    const double wideGroups = queryTilesOf(shape, wide) * cudaSplitsFor(shape, wide, computeUnits);
    return shape.queries > NARROW_QUERIES && 2 * wideGroups >= computeUnits
               ? TiledKernel{cudaScan.wide, wide}
               : TiledKernel{cudaScan.narrow, NARROW_QUERIES};
}

/// How many parts to deal the train rows into. A part that holds two of a query's n nearest rows must be
/// computed again, and about n^2 / 2P of P parts do. More parts make that rarer, but each costs memory
/// traffic.
double partsToAvoidDoubt(const Comparison& comparison, int trainRows, int length) {
    // The second nearest of floats can leave a doubt; that of whole numbers seldom does.
    const bool secondLeavesDoubt = comparison.metric == METRIC_FLOATS_L2 && !comparison.scanTakesRoots;
    const double rivals = secondLeavesDoubt || length > 2 ? length : 0;
    return std::max(std::cbrt(rivals * rivals * trainRows * (comparison.quads() + tuning::rowOverheadQuads) *
                              tuning::quadCost),
                    2 * rivals);
}

/// About enough for `parts`, such that the scan's groups come in nearly whole waves.
int splitsFor(const Comparison& comparison, MatchShape shape, double parts, int computeUnits) {
    if (comparison.scanTakesRoots && hasManyQueriesOfFewRows(shape))
        return 1;
    const int trainTiles = std::max(divUp(shape.trainRows, TRAIN_TILE), 1);
    const int most = std::min(trainTiles, maxSplits);
    const int groupsInWave =
        computeUnits * (comparison.usesProducts ? tuning::productGroupsPerUnit : tuning::directGroupsPerUnit);
    const double wavesOfSplit = queryTilesOf(shape, scanFor(comparison).queries) / groupsInWave;
    const double waves = std::max(std::round(wavesOfSplit * parts / SPLIT_PARTS), 1.0);
    int splits = static_cast<int>(std::min<double>(waves / wavesOfSplit, most));
    splits = std::max(splits, 1 + shape.trainRows / maxSplitRows);
    while (splits < most &&
           wavesOfSplit * splits < tuning::leastShareOfWaves * std::ceil(wavesOfSplit * splits))
        ++splits;
    return divUp(trainTiles, divUp(trainTiles, splits));
}

TiledKernel selectionFor(const Comparison& comparison, MatchShape shape, int length, bool isTwoAtMost,
                         int partCount, int computeUnits) {
    const bool hasFewQueriesOfManyParts =
        int64{shape.queries} * shape.pairs <= computeUnits && partCount > 4 * MATCH_THREADS;
    const bool partsAreSettled =
        (comparison.finish != FINISH_ROOT || comparison.scanTakesRoots) && !comparison.reducesFloats();
    if (comparison.cudaScan || (isTwoAtMost && partsAreSettled && !hasFewQueriesOfManyParts))
        return {kernel::mergeNeighbours, MERGE_QUERIES};
    return {hasFewQueriesOfManyParts || length > ROUND_RANKS * SHORT_LIST_THREADS ? kernel::selectLongLists
                                                                                  : kernel::selectShortLists,
            1};
}

/// Whether the selection's rounds would read more parts than a sort computes ranks.
bool isSortFaster(const Comparison& comparison, MatchShape shape, int length) {
    const int rounds = divUp(std::min(length, shape.trainRows), ROUND_RANKS * LONG_LIST_THREADS);
    return rounds > tuning::fewRounds &&
           rounds * partsToAvoidDoubt(comparison, shape.trainRows, length) > shape.trainRows;
}

} // namespace

Comparison::Comparison(const Job& job, int norm, DescriptorFormat format, MatchShape shape, bool isPlain)
    : metric(metricOf(norm, format.depth)), finish(norm == NORM_L2         ? FINISH_ROOT
                                                   : norm == NORM_HAMMING2 ? FINISH_HALF
                                                                           : FINISH_NONE),
      sourceBytes(format.length * CV_ELEM_SIZE(format.depth)),
      rowBytes(roundUp(finish == FINISH_HALF ? 2 * sourceBytes : sourceBytes, QUAD_BYTES)),
      byteQuads(divUp(format.length, QUAD_BYTES)),
      usesProducts(job.hasTensorCores() && suitsProducts(metric, format.length, shape)),
      takesBitsAsBytes(metric == METRIC_BITS && !job.hasBitProducts()) {
    const auto fits = [&](const CudaScan& scan) {
        return scan.metric == metric && scan.rowBytes >= rowBytes &&
               scan.takesBitsAsBytes == takesBitsAsBytes;
    };
    const CudaScan* found = std::find_if(std::begin(cudaScans), std::end(cudaScans), fits);
    if (!isPlain)
        return;
    if (!usesProducts || !job.hasCudaKernels() || found == std::end(cudaScans)) {
        if (reducesFloats() && hasManyQueriesOfFewRows(shape))
            usesProducts = false;
        scanTakesRoots = !usesProducts && finish == FINISH_ROOT && quads() >= tuning::leastQuadsForRoots;
        return;
    }
    cudaScan = found;
    if (reducesFloats())
        byteQuads = cudaScan->rowBytes / static_cast<int>(sizeof(float)) / QUAD_BYTES;
    else
        rowBytes = cudaScan->rowBytes;
}

int Comparison::quads() const { return rowBytes / QUAD_BYTES; }

bool Comparison::reducesFloats() const { return usesProducts && metric == METRIC_FLOATS_L2; }

ScanPlan::ScanPlan(const Comparison& comparison, MatchShape shape, int length, bool isTwoAtMost,
                   int computeUnits)
    : scan(comparison.cudaScan ? cudaScanFor(*comparison.cudaScan, shape, computeUnits)
                               : scanFor(comparison)),
      splits(comparison.cudaScan
                 ? cudaSplitsFor(shape, scan.queries, computeUnits)
                 : splitsFor(comparison, shape, partsToAvoidDoubt(comparison, shape.trainRows, length),
                             computeUnits)),
      partCount(comparison.cudaScan || (comparison.scanTakesRoots && splits == 1) ? splits
                                                                                  : splits * SPLIT_PARTS),
      stripQueries(shape.queries), stripPairs(shape.pairs) {
    if (partCount == 1)
        return;
    const bool sorts = isSortFaster(comparison, shape, length);
    if (sorts) {
        scan = {kernel::sortNeighbours, 1};
        splits = 1;
        partCount = divUp(shape.trainRows, 2);
    } else {
        if (comparison.reducesFloats() && !comparison.cudaScan)
            rescan = directScan;
        select = selectionFor(comparison, shape, length, isTwoAtMost, partCount, computeUnits);
    }
    const size_t queryBytes = sizeof(TwoNearest) * partCount;
    const auto fitting = static_cast<int>(std::max<size_t>(
        (size_t{1} * (sorts ? tuning::sortStripMiB : tuning::stripMiB) << 20) / queryBytes, 1));
    const int strips = divUp(shape.queries, fitting);
    stripQueries = std::min({roundUp(divUp(shape.queries, strips), scan.queries), fitting, shape.queries});
    stripPairs = std::min(fitting / stripQueries, shape.pairs);
    partsInStrip = size_t{1} * partCount * stripQueries * stripPairs;
}

void ScanPlan::limitStrips(const Comparison& comparison, int trainRows, double budget) {
    const double operationsOfPair = 4 + comparison.quads() * (comparison.usesProducts ? 0.5 : 8);
    const double fittingTiles = budget / (operationsOfPair * (trainRows + 1.0) * scan.queries);
    const double fittingQueries = std::max(std::floor(fittingTiles), 1.0) * scan.queries;
    stripQueries = static_cast<int>(std::min<double>(stripQueries, fittingQueries));
    stripPairs = static_cast<int>(std::min<double>(stripPairs, fittingQueries / stripQueries));
}

} // namespace cv::gpufeat::impl
