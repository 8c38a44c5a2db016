#include "ops/matching/pair_calls.hpp"

#include "ops/matching/checks.hpp"
#include "ops/matching/device_matches.hpp"
#include "primitives/features/device_features.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

MatchFilter checkedFilter(MatchFilter filter, MatcherSettings settings) {
    checkFilter(filter);
    filter.mutual |= settings.crossCheck;
    return filter;
}

std::vector<Array> pointLists(InputArrayOfArrays points, const char* name) {
    std::vector<Array> lists = Array::listOf(points, name);
    for (Array& list : lists)
        list = list.asFloats();
    return lists;
}

} // namespace

FeatureBlock firstBlockOf(const DeviceFeatures& features, const char* name) {
    GPUFEAT_REQUIRE(features.imageCount() > 0, "%s holds no images; it must come from detectAndComputeAsync",
                    name);
    return features.state().blockOf(0);
}

PairCall::PairCall(MatcherSettings settings, std::vector<Array> queries, std::vector<Array> trains,
                   const MatchFilter& filter, const std::vector<Vec2i>& pairs,
                   InputArrayOfArrays predictedPoints, InputArrayOfArrays trainPoints)
    : settings_(settings), filter_(checkedFilter(filter, settings)), queries_(std::move(queries)),
      trains_(std::move(trains)), predictedPoints_(pointLists(predictedPoints, "predictedPoints")),
      trainPoints_(pointLists(trainPoints, "trainPoints")), format_(CommonFormat(settings.norm)
                                                                        .add(queries_, "queryDescriptors")
                                                                        .add(trains_, "trainDescriptors")
                                                                        .get()),
      pairs_(pairs) {
    checkPairs(pairs, static_cast<int>(queries_.size()), static_cast<int>(trains_.size()));
    std::vector<int> counts(pairs_.size());
    std::transform(pairs_.begin(), pairs_.end(), counts.begin(),
                   [&](const Vec2i& pair) { return rowsOf(queries_[pair[queryColumn]]); });
    checkPoints(predictedPoints_, counts, filter, "predictedPoints");
    counts.resize(trains_.size());
    std::transform(trains_.begin(), trains_.end(), counts.begin(), rowsOf);
    checkPoints(trainPoints_, counts, filter, "trainPoints");
}

Target PairCall::target(const Queue& queue) const {
    return chooseTarget(settings_,
                        std::max(residenceOf(queries_, predictedPoints_), residenceOf(trains_, trainPoints_)),
                        queue);
}

MatchInput PairCall::bind(Job& job) const {
    const auto [query, train] =
        queries_.size() == 1 && trains_.size() == 1
            ? Side::joiningBoth(job, queries_, trains_, format_)
            : std::pair(Side::listing(job, queries_, format_), Side::listing(job, trains_, format_));
    MatchInput input{settings_.norm, format_, query, train, pairs_};
    input.searchRadius = filter_.searchRadius;
    if (input.searchRadius > 0) {
        input.query.setPoints(job, predictedPoints_, true);
        input.train.setPoints(job, trainPoints_, false);
    }
    return input;
}

std::vector<std::vector<DMatch>> PairCall::run() const {
    Job job(target());
    return filterBlocking(job, bind(job), filter_);
}

void PairCall::enqueue(DeviceMatches& matches, const Queue& queue) const {
    Job job(target(queue));
    enqueueFilter(job, bind(job), filter_, matches);
}

void enqueueFeatureMatching(MatcherSettings settings, const DeviceFeatures& queries,
                            const DeviceFeatures& trains, const MatchFilter& filter,
                            const std::vector<Vec2i>& pairs, InputArrayOfArrays predictedPoints,
                            DeviceMatches& matches, const Queue& queue, const WriteGuides& writeGuides) {
    const MatchFilter checked = checkedFilter(filter, settings);
    const FeatureBlock queryBlock = firstBlockOf(queries, "queryFeatures");
    const FeatureBlock trainBlock = firstBlockOf(trains, "trainFeatures");
    checkPairs(pairs, queries.imageCount(), trains.imageCount());
    const bool hasWindow = filter.searchRadius > 0;
    MatchInput input{settings.norm,
                     CommonFormat(settings.norm)
                         .add(queryBlock.layout, "queryFeatures")
                         .add(trainBlock.layout, "trainFeatures")
                         .get(),
                     Side::ofFeatures(queryBlock, queries.imageCount(), hasWindow),
                     Side::ofFeatures(trainBlock, trains.imageCount(), hasWindow), pairs};
    input.searchRadius = filter.searchRadius;
    const std::vector<Array> predicted = pointLists(predictedPoints, "predictedPoints");
    if (!predicted.empty())
        checkPoints(predicted, std::vector<int>(input.pairs.size(), queries.capacity()), filter,
                    "predictedPoints");

    Job job(targetOfResults({{queries.state(), "queryFeatures"}, {trains.state(), "trainFeatures"}}, settings,
                            queue));
    if (hasWindow && !predicted.empty())
        input.query.setPoints(job, predicted, true);
    queries.state().readyFor(job.target().queue);
    trains.state().readyFor(job.target().queue);
    if (writeGuides) {
        const size_t capacity = queries.capacity();
        const DeviceRows guides = job.scratchRows(sizeof(Vec4f), capacity * pairs.size());
        writeGuides(job, guides.buffer.as<Vec4f>());
        input.query.points = guides.buffer.as<PointRows>();
        input.query.layout.points = layoutOf(guides, capacity);
        input.query.layout.pointsByPair = input.query.layout.pointsAreGuides = true;
    }
    enqueueFilter(job, input, checked, matches);
    queries.state().addReader(job.mark());
    trains.state().addReader(job.mark());
}

} // namespace cv::gpufeat::impl
