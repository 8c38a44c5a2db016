#include "ops/matching/stages.hpp"

#include "ops/matching/kernels.hpp"
#include "ops/matching/tuning.hpp"
#include "runtime/slices.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr int cacheLineBytes = 128;

MatchShape shapeOf(const Side& query, const Side& train, int pairs) {
    return {query.layout.capacity, train.layout.capacity, pairs};
}

} // namespace

ListLayout matchLayout(const MatchInput& input) {
    const int capacity = input.query.layout.capacity;
    return {static_cast<int>(input.pairs.size()),
            capacity,
            sizeof(ListSummary) + capacity * sizeof(MatchRow),
            1,
            {{sizeof(ListSummary), sizeof(MatchRow) / sizeof(int), CV_32S}}};
}

NeighbourTable NeighbourTable::inScratch(Job& job, size_t sets, size_t queries, int k) {
    const size_t step = k * sizeof(int);
    const size_t half = sets * queries * step;
    const DeviceBytes buffer = job.scratch(2 * half);
    return {buffer.as<IndexRows>(),
            buffer.as<DistanceRows>(),
            {{0, queries * step, step}, {half, queries * step, step}, k}};
}

MatchStages::MatchStages(Job& job, const MatchInput& input, int k)
    : job_(job), query_(input.query), train_(input.train),
      listedPairs_(input.pairs), pairs_{nullptr, static_cast<int>(input.pairs.size())}, isTwoAtMost_(k <= 2),
      comparison_(job, input.norm, input.format, shapeOf(query_, train_, pairs_.count),
                  isTwoAtMost_ && !input.mask.buffer && input.searchRadius == 0),
      mask_(input.mask), searchRadius_(input.searchRadius) {
    query_.layout.maskStride = mask_.step;
    train_.layout.maskStride = 1;
    query_.layout.pairColumn = queryColumn;
    train_.layout.pairColumn = trainColumn;
    uploadPairs(input.pairs);
    pack(query_);
    pack(train_);
    if (comparison_.reducesFloats())
        reduceFloats();
}

void MatchStages::uploadPairs(const std::vector<Vec2i>& pairs) {
    if (pairs.size() == 1) {
        query_.narrowTo(pairs[0][queryColumn]);
        train_.narrowTo(pairs[0][trainColumn]);
        return;
    }
    pairs_.sets = job_.upload(pairs).as<int>();
}

void MatchStages::pack(Side& side) {
    const RowLayout& rows = side.layout.rows;
    const bool spreadsCells = comparison_.finish == FINISH_HALF;
    const bool isAligned = (rows.first | rows.setStride | rows.step) % QUAD_BYTES == 0;
    if (side.layout.capacity == 0 ||
        (isAligned && !spreadsCells && comparison_.rowBytes == comparison_.sourceBytes))
        return;
    const size_t setBytes = size_t{1} * side.layout.capacity * comparison_.rowBytes;
    const PackParams params{side.layout,
                            {0, setBytes, static_cast<Offset>(comparison_.rowBytes)},
                            comparison_.sourceBytes,
                            spreadsCells};
    const auto packed = job_.scratch<DescriptorRows>(side.setCount * setBytes);
    const auto groups = static_cast<int>(divUp(setBytes / sizeof(int), MATCH_THREADS));
    job_.launch(kernel::packDescriptors, {groups, side.setCount}, side.rows, side.summaries, packed, params);
    side.rows = packed;
    side.layout.rows = params.packed;
}

void MatchStages::reduceFloats() {
    const auto rowsOf = [](const Side& side) { return size_t{1} * side.setCount * side.layout.capacity; };
    const auto blocksOf = [](const Side& side) {
        return static_cast<unsigned>(side.setCount * divUp(side.layout.capacity, REDUCE_BLOCK));
    };
    const size_t rows = rowsOf(query_) + rowsOf(train_);
    const size_t elements = rows * comparison_.byteQuads * QUAD_BYTES;
    const unsigned blocks = blocksOf(query_) + blocksOf(train_);
    const size_t start = alignSize(sizeof(ReducedHeader), cacheLineBytes);
    train_.layout.firstReduced = rowsOf(query_);
    reducedLayout_ = {
        start, start + 2 * elements, start + 3 * elements, comparison_.byteQuads,
        static_cast<int>(std::min<size_t>(divUp(size_t{blocks}, REDUCE_SUBGROUPS), MAX_REDUCE_GROUPS))};
    reduced_ = job_.scratch<ReducedFloats>(reducedLayout_.terms + rows * sizeof(RowTerms));
    job_.launch(kernel::reduceFloats, {reducedLayout_.groups}, query_.rows, query_.summaries, train_.rows,
                train_.summaries, reduced_,
                ReduceParams{query_.layout, train_.layout, reducedLayout_, blocksOf(query_), blocks,
                             comparison_.quads()});
}

void MatchStages::findNeighbours(const Side& query, const Side& train, Pairs pairs,
                                 const NeighbourTable& table, const RadiusLimit& limit, int usualLength) {
    const MatchShape shape = shapeOf(query, train, pairs.count);
    if (shape.queries == 0)
        return;
    ScanPlan plan(comparison_, shape, usualLength, isTwoAtMost_, job_.device().computeUnits());
    plan.limitStrips(comparison_, shape.trainRows, launchBudget(job_.device()));
    if (plan.partsInStrip > partsHeld_) {
        parts_ = job_.scratch<TwoNearest>(plan.partsInStrip);
        partsHeld_ = plan.partsInStrip;
    }
    ScanParams params{};
    params.query = query.layout;
    params.train = train.layout;
    params.mask = mask_.offset;
    params.squaredRadius = searchRadius_ * searchRadius_;
    params.splits = plan.splits;
    params.partCount = plan.partCount;
    params.quads = comparison_.quads();
    params.metric = comparison_.metric;
    params.finish = comparison_.finish;
    params.scanTakesRoots = comparison_.scanTakesRoots;
    params.mostBlurredParts = tuning::mostBlurredParts;
    params.reduced = reducedLayout_;
    params.found = table.layout;
    params.counts = layoutOf(limit.counts);
    params.maxDistance = limit.maxDistance;
    const auto launch = [&](TiledKernel tiled, int splits) {
        const Grid grid{divUp(params.stripQueries, tiled.queries), splits,
                        std::min(plan.stripPairs, shape.pairs - params.firstPair)};
        job_.launch(tiled.kernel, grid, query.rows, query.summaries, query.points, train.rows,
                    train.summaries, train.points, pairs.sets, mask_.buffer, reduced_, parts_, limit.starts,
                    table.indices, table.distances, limit.counts.buffer.as<CountRows>(), params);
    };
    for (params.firstPair = 0; params.firstPair < shape.pairs; params.firstPair += plan.stripPairs) {
        for (params.firstQuery = 0; params.firstQuery < shape.queries;
             params.firstQuery += plan.stripQueries) {
            params.stripQueries = std::min(plan.stripQueries, shape.queries - params.firstQuery);
            launch(plan.scan, plan.splits);
            if (plan.rescan)
                launch(*plan.rescan, plan.splits);
            if (plan.select)
                launch(*plan.select, 1);
        }
    }
}

void MatchStages::findNearest(const NeighbourTable& table) {
    findNeighbours(query_, train_, pairs_, table, {}, table.layout.k);
}

void MatchStages::findWithin(const NeighbourTable& table, const RadiusLimit& limit, int usualLength) {
    findNeighbours(query_, train_, pairs_, table, limit, usualLength);
}

void MatchStages::keepMutualMatches(DeviceBytes results, FilterParams params) {
    const int capacity = query_.layout.capacity;
    const size_t setBytes = size_t{1} * capacity * comparison_.rowBytes;
    const auto atOnce = static_cast<int>(
        std::clamp<size_t>((size_t{tuning::candidateMiB} << 20) / setBytes, 1, pairs_.count));
    Side candidates{
        job_.scratch<DescriptorRows>(atOnce * setBytes), results.as<Summaries>(), nullptr, {}, atOnce};
    candidates.layout.rows = {0, setBytes, static_cast<Offset>(comparison_.rowBytes)};
    candidates.layout.capacity = capacity;
    candidates.layout.pairColumn = trainColumn;
    const NeighbourTable backward = NeighbourTable::inScratch(job_, atOnce, capacity, 2);
    params.backward = backward.layout;
    for (int first = 0; first < pairs_.count; first += atOnce) {
        const int count = std::min(atOnce, pairs_.count - first);
        std::vector<Vec2i> sets(count);
        for (int i = 0; i < count; ++i)
            sets[i] = {listedPairs_[first + i][queryColumn], i};
        candidates.layout.summaries = {first * params.resultStride, params.resultStride, 0};
        job_.launch(kernel::gatherCandidates, {groupsFor(capacity, 2 * MATCH_THREADS), count}, train_.rows,
                    pairs_.sets, results, candidates.rows,
                    CandidateParams{train_.layout, candidates.layout.rows, params.resultStride, first,
                                    comparison_.quads()});
        findNeighbours(candidates, query_, {job_.upload(sets).as<int>(), count}, backward, {}, 2);
        job_.launch(kernel::keepMutualMatches, {count}, backward.indices, results, first, params);
    }
}

void MatchStages::filter(const MatchFilter& filter, DeviceBytes results, size_t resultStride) {
    const auto nearestOf = [&](const Side& from, const Side& among, int k) {
        const NeighbourTable table = NeighbourTable::inScratch(job_, pairs_.count, from.layout.capacity, k);
        findNeighbours(from, among, pairs_, table, {}, k);
        return table;
    };
    const bool checksCandidatesOnly = filter.mutual && filter.ratio > 0 &&
                                      pairs_.count >= tuning::leastPairsForCandidates && !mask_.buffer &&
                                      searchRadius_ == 0 && !comparison_.reducesFloats() &&
                                      query_.layout.capacity > 0 && train_.layout.capacity > 0;
    const NeighbourTable forward = nearestOf(query_, train_, 2);
    const NeighbourTable backward = filter.mutual && !checksCandidatesOnly
                                        ? nearestOf(train_, query_, filter.ratio > 0 ? 2 : 1)
                                        : NeighbourTable();
    const FilterParams params{query_.layout, train_.layout, forward.layout,    backward.layout,
                              resultStride,  filter.ratio,  filter.maxDistance};
    // Even a pair without queries needs a group, to write its count.
    const Grid grid{std::max(divUp(query_.layout.capacity, MATCH_THREADS), 1), pairs_.count};
    const auto groupCounts = job_.scratch<int>(size_t{1} * grid.x * grid.y);
    job_.launch(kernel::testMatches, grid, query_.summaries, pairs_.sets, forward.indices, backward.indices,
                groupCounts, params);
    job_.launch(kernel::listMatches, grid, query_.summaries, train_.summaries, pairs_.sets, forward.indices,
                groupCounts, results, params);
    if (checksCandidatesOnly)
        keepMutualMatches(results, params);
}

} // namespace cv::gpufeat::impl
