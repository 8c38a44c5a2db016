#include "matching/plan.hpp"

#include "kernels/matching/matching.h"
#include "matching/kernels.hpp"

namespace cv::gpufeat::impl {

/// The fast kernels for one kind and length of row.
struct FastSearch {
    int metric;
    int rowBytes; // the longest
    Kernel narrow;
    Kernel wide;
};

namespace {

// Shortest first.
constexpr FastSearch fastSearches[] = {
    {METRIC_BITS, 32, kernel::searchBits256Narrow, kernel::searchBits256Wide},
    {METRIC_BITS, 64, kernel::searchBits512Narrow, kernel::searchBits512Wide},
    {METRIC_BYTES_L2, 128, kernel::searchBytes128Narrow, kernel::searchBytes128Wide},
    {METRIC_FLOATS_L2, 512, kernel::searchFloats128Narrow, kernel::searchFloats128Wide},
    {METRIC_FLOATS_L2, 1024, kernel::searchFloats256Narrow, kernel::searchFloats256Wide}};

constexpr TiledKernel directScan{kernel::scanDirectly, DIRECT_QUERIES};

thread_local int asIfWithTensorCoresCount = 0;

// Groups for each compute unit: as many as fit at once, or so many that the last leave few units idle.
constexpr int productGroupsPerUnit = 3;
constexpr int fastGroupsPerUnit = 4;
constexpr int directGroupsPerUnit = 8;
// A split of fewer train rows does not repay a fast search the launch that merges it.
constexpr int minFastSplitRows = 2048;
// With fewer rows on a side, or shorter ones, reducing floats costs more than it saves.
constexpr int minReducedRows = 32;
constexpr int minReducedLength = 17;
// Computing a quad of a row again costs this share of what it costs to keep a part.
constexpr double quadCost = 0.2;
constexpr int rowOverheadQuads = 12; // finding and ranking a row costs as much as so many
// The selection numbers the rows of a batch of parts with an int.
constexpr int maxSplitRows = 1 << 20;
constexpr int maxSplits = 65535;
constexpr size_t stripBytes = size_t{32} << 20;
// A sort keeps every rank, and needs this much to have a group for each compute unit.
constexpr size_t sortStripBytes = 4 * stripBytes;
// The selection is the faster for lists of up to so many rounds.
constexpr int fewRounds = 4;

int metricOf(int norm, int depth) {
    if (norm == NORM_HAMMING || norm == NORM_HAMMING2)
        return METRIC_BITS;
    if (norm == NORM_L1)
        return depth == CV_8U ? METRIC_BYTES_L1 : METRIC_FLOATS_L1;
    return depth == CV_8U ? METRIC_BYTES_L2 : METRIC_FLOATS_L2;
}

bool suitsProducts(int metric, int length, SearchShape shape) {
    if (metric == METRIC_FLOATS_L2)
        return length >= minReducedLength && std::min(shape.queries, shape.trainRows) >= minReducedRows;
    return metric == METRIC_BITS || (metric == METRIC_BYTES_L2 && length <= MAX_BYTE_PRODUCTS);
}

TiledKernel scanFor(const Comparison& comparison) {
    if (!comparison.usesProducts)
        return directScan;
    if (comparison.metric == METRIC_BITS)
        return {kernel::scanBits, PRODUCT_QUERIES};
    return {comparison.metric == METRIC_BYTES_L2 ? kernel::scanBytes : kernel::scanFloats, PRODUCT_QUERIES};
}

double queryTilesOf(SearchShape shape, int tileQueries) {
    return 1.0 * divUp(shape.queries, tileQueries) * shape.pairs;
}

/// One wide group for nearly every unit is best, as it needs the fewest splits.
int fastSplitsFor(SearchShape shape, int tileQueries, int computeUnits) {
    const double tiles = queryTilesOf(shape, tileQueries);
    const auto splitsFor = [&](int groups) {
        return std::clamp(static_cast<int>(groups / tiles), 1,
                          std::max(shape.trainRows / minFastSplitRows, 1));
    };
    const double share = tiles * splitsFor(computeUnits) / computeUnits;
    const bool isEven = tileQueries > NARROW_QUERIES && share >= 0.75 && share <= 1;
    return splitsFor(isEven ? computeUnits : fastGroupsPerUnit * computeUnits);
}

TiledKernel fastScanFor(const FastSearch& fast, SearchShape shape, int computeUnits) {
    const int wide = WIDE_QUERIES(fast.rowBytes);
    const double wideGroups = queryTilesOf(shape, wide) * fastSplitsFor(shape, wide, computeUnits);
    return shape.queries > NARROW_QUERIES && 2 * wideGroups >= computeUnits
               ? TiledKernel{fast.wide, wide}
               : TiledKernel{fast.narrow, NARROW_QUERIES};
}

/// Of P parts, about n^2 / 2P hold two of a query's n nearest, and each of those has 1 / P of the rows
/// computed again. This balances that against the cost of the parts themselves.
double partsToAvoidDoubt(const Comparison& comparison, int trainRows, int length) {
    // The second nearest of floats can leave a doubt; that of whole numbers seldom does.
    const double rivals = comparison.metric == METRIC_FLOATS_L2 || length > 2 ? length : 0;
    return std::max(
        std::cbrt(rivals * rivals * trainRows * (comparison.quads() + rowOverheadQuads) * quadCost),
        2 * rivals);
}

/// About enough for `parts`, such that the scan's groups come in nearly whole waves.
int splitsFor(const Comparison& comparison, SearchShape shape, double parts, int computeUnits) {
    const int trainTiles = std::max(divUp(shape.trainRows, SEARCH_TILE), 1);
    const int most = std::min(trainTiles, maxSplits);
    const int groupsInWave =
        computeUnits * (comparison.usesProducts ? productGroupsPerUnit : directGroupsPerUnit);
    const double wavesOfSplit = queryTilesOf(shape, scanFor(comparison).queries) / groupsInWave;
    const double waves = std::max(std::round(wavesOfSplit * parts / SPLIT_PARTS), 1.0);
    int splits = static_cast<int>(std::min<double>(waves / wavesOfSplit, most));
    splits = std::max(splits, 1 + shape.trainRows / maxSplitRows);
    while (splits < most && wavesOfSplit * splits < 0.85 * std::ceil(wavesOfSplit * splits))
        ++splits;
    return divUp(trainTiles, divUp(trainTiles, splits));
}

TiledKernel selectionFor(const Comparison& comparison, SearchShape shape, int length, bool isTwoAtMost,
                         int partCount, int computeUnits) {
    const bool hasFewQueriesOfManyParts =
        int64{shape.queries} * shape.pairs <= computeUnits && partCount > 4 * MATCH_THREADS;
    const bool partsAreSettled = comparison.finish != FINISH_ROOT && !comparison.reducesFloats();
    if (comparison.fast || (isTwoAtMost && partsAreSettled && !hasFewQueriesOfManyParts))
        return {kernel::mergeNeighbours, MERGE_QUERIES};
    return {hasFewQueriesOfManyParts || length > ROUND_RANKS * SHORT_LIST_THREADS ? kernel::selectLongLists
                                                                                  : kernel::selectShortLists,
            1};
}

/// Whether the selection's rounds would read more parts than a sort computes ranks.
bool isSortFaster(const Comparison& comparison, SearchShape shape, int length) {
    const int rounds = divUp(std::min(length, shape.trainRows), ROUND_RANKS * LONG_LIST_THREADS);
    return rounds > fewRounds &&
           rounds * partsToAvoidDoubt(comparison, shape.trainRows, length) > shape.trainRows;
}

} // namespace

AsIfWithTensorCores::AsIfWithTensorCores() { ++asIfWithTensorCoresCount; }

AsIfWithTensorCores::~AsIfWithTensorCores() { --asIfWithTensorCoresCount; }

Comparison::Comparison(const Job& job, int norm, DescriptorFormat format, SearchShape shape, bool isPlain)
    : metric(metricOf(norm, format.depth)), finish(norm == NORM_L2         ? FINISH_ROOT
                                                   : norm == NORM_HAMMING2 ? FINISH_HALF
                                                                           : FINISH_NONE),
      sourceBytes(format.length * CV_ELEM_SIZE(format.depth)),
      rowBytes(roundUp(finish == FINISH_HALF ? 2 * sourceBytes : sourceBytes, QUAD_BYTES)),
      byteQuads(divUp(format.length, QUAD_BYTES)),
      usesProducts((job.hasTensorCores() || asIfWithTensorCoresCount > 0) &&
                   suitsProducts(metric, format.length, shape)) {
    const auto fits = [&](const FastSearch& search) {
        return search.metric == metric && search.rowBytes >= rowBytes;
    };
    const FastSearch* found = std::find_if(std::begin(fastSearches), std::end(fastSearches), fits);
    if (!isPlain || !usesProducts || !job.hasFastKernels() || found == std::end(fastSearches))
        return;
    fast = found;
    if (reducesFloats())
        byteQuads = fast->rowBytes / static_cast<int>(sizeof(float)) / QUAD_BYTES;
    else
        rowBytes = fast->rowBytes;
}

int Comparison::quads() const { return rowBytes / QUAD_BYTES; }

bool Comparison::reducesFloats() const { return usesProducts && metric == METRIC_FLOATS_L2; }

SearchPlan::SearchPlan(const Comparison& comparison, SearchShape shape, int length, bool isTwoAtMost,
                       int computeUnits)
    : scan(comparison.fast ? fastScanFor(*comparison.fast, shape, computeUnits) : scanFor(comparison)),
      splits(comparison.fast
                 ? fastSplitsFor(shape, scan.queries, computeUnits)
                 : splitsFor(comparison, shape, partsToAvoidDoubt(comparison, shape.trainRows, length),
                             computeUnits)),
      partCount(comparison.fast ? splits : splits * SPLIT_PARTS), stripQueries(shape.queries),
      stripPairs(shape.pairs) {
    if (partCount == 1)
        return;
    const bool sorts = isSortFaster(comparison, shape, length);
    if (sorts) {
        scan = {kernel::sortNeighbours, 1};
        splits = 1;
        partCount = divUp(shape.trainRows, 2);
    } else {
        if (comparison.reducesFloats() && !comparison.fast)
            rescan = directScan;
        select = selectionFor(comparison, shape, length, isTwoAtMost, partCount, computeUnits);
    }
    const size_t queryBytes = size_t{PART_BYTES} * partCount;
    const auto fitting =
        static_cast<int>(std::max<size_t>((sorts ? sortStripBytes : stripBytes) / queryBytes, 1));
    const int strips = divUp(shape.queries, fitting);
    stripQueries = std::min({roundUp(divUp(shape.queries, strips), scan.queries), fitting, shape.queries});
    stripPairs = std::min(fitting / stripQueries, shape.pairs);
    partBytes = queryBytes * stripQueries * stripPairs;
}

} // namespace cv::gpufeat::impl
