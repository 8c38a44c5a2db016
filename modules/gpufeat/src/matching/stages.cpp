#include "matching/stages.hpp"

#include "matching/kernels.hpp"

namespace cv::gpufeat::impl {
namespace {

// A strip of distances stays in a large GPU's cache between its two kernels.
constexpr size_t stripBytes = size_t{32} << 20;

SearchShape shapeOf(const Side& query, const Side& train, size_t pairs) {
    return {query.layout.capacity, train.layout.capacity, static_cast<int>(pairs)};
}

bool mayUseTensorCores(const Job& job, const SearchInput& input, int k) {
    return job.hasFastKernels() && k <= 2 && !input.mask.buffer && input.searchRadius == 0 &&
           (input.format.depth == CV_8U ||
            paysToReduce(shapeOf(input.query, input.train, input.pairs.size())));
}

} // namespace

FeatureLayout matchLayout(int queryCapacity) {
    // No room for keypoints.
    FeatureLayout layout = FeatureBlock::layoutFor(0, {sizeof(MatchRow) / sizeof(int), CV_32S});
    layout.capacity = queryCapacity;
    layout.descriptors = sizeof(FeatureSummary);
    layout.imageStride = layout.descriptors + queryCapacity * sizeof(MatchRow);
    return layout;
}

NeighbourTable NeighbourTable::inScratch(Job& job, size_t sets, size_t queries, int k) {
    const size_t step = k * sizeof(int);
    const size_t half = sets * queries * step;
    BufferHandle buffer = job.scratch(2 * half);
    return {buffer, buffer, {{0, queries * step, step}, {half, queries * step, step}, k}};
}

TensorSide MatchStages::ReadySide::forTensorCores() const {
    return {side.rows, side.summaries, side.layout, reduced, side.setCount};
}

MatchStages::MatchStages(Job& job, const SearchInput& input, int k)
    : job_(job), comparison_(input.norm, input.format, mayUseTensorCores(job, input, k)), query_{input.query},
      train_{input.train}, pairCount_(static_cast<int>(input.pairs.size())), mask_(input.mask),
      searchRadius_(input.searchRadius) {
    query_.side.layout.maskStride = mask_.step;
    train_.side.layout.maskStride = 1;
    query_.side.layout.pairColumn = queryColumn;
    train_.side.layout.pairColumn = trainColumn;
    uploadPairs(input.pairs);
    pack(query_.side);
    pack(train_.side);
    if (comparison_.tensor && comparison_.tensor->reduce)
        reduceFloats();
}

void MatchStages::uploadPairs(const std::vector<Vec2i>& pairs) {
    if (pairs.size() == 1) {
        query_.side.narrowTo(pairs[0][queryColumn]);
        train_.side.narrowTo(pairs[0][trainColumn]);
        return;
    }
    pairs_ = job_.scratch(pairs.size() * sizeof(Vec2i));
    job_.upload(pairs_, 0, pairs);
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
    BufferHandle packed = job_.scratch(side.setCount * setBytes);
    const auto groups = static_cast<int>(divUp(setBytes / sizeof(int), MATCH_THREADS));
    job_.launch(kernel::packDescriptors, {groups, side.setCount}, side.rows, side.summaries, packed, params);
    side.rows = packed;
    side.layout.rows = params.packed;
}

void MatchStages::reduceFloats() {
    const size_t length = comparison_.tensor->rowBytes / sizeof(float);
    for (ReadySide* ready : {&query_, &train_}) {
        const Side& side = ready->side;
        const size_t rows = size_t{1} * side.setCount * side.layout.capacity;
        const int groups = std::min<int>(divUp(side.layout.capacity, REDUCE_ROWS), MAX_REDUCE_GROUPS);
        const size_t halves = rows * length;
        const size_t terms = halves + 2 * rows * length;
        const size_t isWhole = terms + rows * sizeof(RowTerms);
        // On CUDA a handle is an address.
        auto* memory = static_cast<uchar*>(job_.scratch(isWhole + sizeof(int) * side.setCount * groups));
        ready->reduced = {memory, memory + halves, memory + terms, memory + isWhole, groups};
    }
    const Grid grid{std::max(query_.reduced.groups, train_.reduced.groups), 2,
                    std::max(query_.side.setCount, train_.side.setCount)};
    job_.launch(comparison_.tensor->reduce.value(), grid, query_.forTensorCores(), train_.forTensorCores(),
                comparison_.rowBytes / QUAD_BYTES);
}

SearchParams MatchStages::paramsFor(const Side& query, const Side& train, const NeighbourTable& table,
                                    int splits) const {
    SearchParams params{};
    params.query = query.layout;
    params.train = train.layout;
    params.found = table.layout;
    params.mask = mask_.offset;
    params.squaredRadius = searchRadius_ * searchRadius_;
    params.splits = splits;
    params.quads = comparison_.rowBytes / QUAD_BYTES;
    params.metric = comparison_.metric;
    params.finish = comparison_.finish;
    return params;
}

void MatchStages::launchShared(Grid grid, const Side& query, const Side& train, const NeighbourTable& table,
                               const SearchParams& params) {
    job_.launch(kernel::searchNeighbours, grid, query.rows, query.summaries, query.points, train.rows,
                train.summaries, train.points, pairs_, mask_.buffer, table.indices, table.distances, params);
}

void MatchStages::findTwoNearest(const ReadySide& query, const ReadySide& train,
                                 const NeighbourTable& table) {
    const SearchShape shape = shapeOf(query.side, train.side, pairCount_);
    const auto [kernel, grid] = planSearch(comparison_.tensor, shape, job_.device().computeUnits());
    const int splits = grid.y;
    const NeighbourTable found =
        splits == 1 ? table
                    : NeighbourTable::inScratch(job_, size_t{1} * pairCount_ * splits, shape.queries, 2);
    const SearchParams params = paramsFor(query.side, train.side, found, splits);
    if (comparison_.tensor)
        job_.launch(kernel, grid, query.forTensorCores(), train.forTensorCores(), pairs_, found.indices,
                    found.distances, params);
    else
        launchShared(grid, query.side, train.side, found, params);
    if (splits > 1)
        job_.launch(kernel::mergeNeighbours, {divUp(shape.queries, MERGE_QUERIES), pairCount_},
                    query.side.summaries, pairs_, found.indices, table.indices, table.distances,
                    MergeParams{query.side.layout, found.layout, table.layout, splits});
}

void MatchStages::findNearest(const NeighbourTable& table) {
    if (table.layout.k <= 2)
        findTwoNearest(query_, train_, table);
    else
        findWithin(table, {});
}

void MatchStages::findWithin(const NeighbourTable& table, const RadiusLimit& limit) {
    const int queries = query_.side.layout.capacity;
    const int trainRows = train_.side.layout.capacity;
    const size_t step = std::max(trainRows, 1) * sizeof(float);
    const size_t fitting = stripBytes / step;
    const int stripRows = static_cast<int>(std::clamp<size_t>(
        fitting > SEARCH_TILE ? fitting / SEARCH_TILE * SEARCH_TILE : fitting, 1, queries));
    BufferHandle distances = job_.scratch(stripRows * step);
    const NeighbourTable strip{distances, distances, {{}, {0, 0, step}, 0}};
    for (int first = 0; first < queries; first += stripRows) {
        const int rows = std::min(stripRows, queries - first);
        const Grid grid = planSearch(nullptr, {rows, trainRows, 1}, job_.device().computeUnits()).grid;
        SearchParams params = paramsFor(query_.side, train_.side, strip, grid.y);
        params.firstQuery = first;
        params.query.capacity = first + rows;
        launchShared(grid, query_.side, train_.side, strip, params);
        job_.launch(
            kernel::selectNeighbours, {rows}, distances, limit.starts, table.indices, table.distances,
            limit.counts.buffer,
            SelectParams{table.layout, layoutOf(limit.counts), step, limit.maxDistance, first, trainRows});
    }
}

void MatchStages::filter(const MatchFilter& filter, const FeatureBlock& results) {
    const auto nearestOf = [&](const ReadySide& from, const ReadySide& among, int k) {
        const NeighbourTable table =
            NeighbourTable::inScratch(job_, pairCount_, from.side.layout.capacity, k);
        findTwoNearest(from, among, table);
        return table;
    };
    const NeighbourTable forward = nearestOf(query_, train_, 2);
    const NeighbourTable backward = filter.mutual ? nearestOf(train_, query_, 1) : NeighbourTable();
    const FilterParams params{query_.side.layout, train_.side.layout, forward.layout,    backward.layout,
                              results.layout,     filter.ratio,       filter.maxDistance};
    // Even a pair without queries needs a group, to write its count.
    const Grid grid{std::max(divUp(query_.side.layout.capacity, MATCH_THREADS), 1), pairCount_};
    BufferHandle groupCounts = job_.scratch(sizeof(int) * grid.x * grid.y);
    job_.launch(kernel::testMatches, grid, query_.side.summaries, pairs_, forward.indices, backward.indices,
                groupCounts, params);
    job_.launch(kernel::listMatches, grid, query_.side.summaries, train_.side.summaries, pairs_,
                forward.indices, groupCounts, results.buffer, params);
}

} // namespace cv::gpufeat::impl
