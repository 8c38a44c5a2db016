#include "ops/matching/neighbour_calls.hpp"

#include "ops/matching/checks.hpp"
#include "ops/matching/device_matches.hpp"
#include "ops/matching/tuning.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

// Of a matrix of neighbours.
constexpr int maxColumns = 1 << 24;

FetchedTable fetch(Job& job, const NeighbourTable& table) {
    const size_t half = table.layout.distances.first;
    const Fetched<uchar> both = job.fetch(table.indices.as<uchar>(), 0, 2 * half);
    return {both.at<int>(0), both.at<float>(half)};
}

void dropEmptyLists(MatchLists& matches) {
    const auto isEmpty = [](const std::vector<DMatch>& list) { return list.empty(); };
    matches.erase(std::remove_if(matches.begin(), matches.end(), isEmpty), matches.end());
}

} // namespace

NeighbourCall::NeighbourCall(MatcherSettings settings, InputArray query, std::vector<Array> images,
                             InputArrayOfArrays masks)
    : settings_(settings), query_{Array(query, "queryDescriptors")}, images_(std::move(images)),
      masks_(Array::listOf(masks, "masks")),
      format_(
          CommonFormat(settings.norm).add(query_, "queryDescriptors").add(images_, "trainDescriptors").get()),
      queryCount_(rowsOf(query_[0])), imageStarts_{0} {
    checkMatchMasks(masks_, images_, queryCount_);
    for (const Array& image : images_) {
        checkRowCount(size_t{1} * imageStarts_.back() + rowsOf(image));
        imageStarts_.push_back(imageStarts_.back() + rowsOf(image));
    }
}

void NeighbourCall::run(OutputArray output, const std::function<void(Call&)>& work) const {
    std::vector<Array> inputs = query_;
    for (const std::vector<Array>* list : {&images_, &masks_})
        std::copy(list->begin(), list->end(), std::back_inserter(inputs));
    runCall(settings_, inputs, {output}, work);
}

MatchInput NeighbourCall::bind(Job& job) const {
    const auto [query, train] = Side::joiningBoth(job, query_, images_, format_);
    MatchInput input{settings_.norm, format_, query, train};
    input.mask = joinMasks(job, masks_, images_, queryCount_);
    return input;
}

DMatch NeighbourCall::matchOf(int query, int train, float distance) const {
    // std::upper_bound would mispredict every other branch.
    int image = 0;
    for (auto count = static_cast<int>(images_.size()); count > 1; count -= count / 2)
        image += count / 2 * static_cast<int>(imageStarts_[image + count / 2] <= train);
    return {query, train - imageStarts_[image], image, distance};
}

FetchedTable NeighbourCall::fetchNearest(Job& job, int k) const {
    const NeighbourTable table = NeighbourTable::inScratch(job, 1, queryCount_, k);
    MatchStages(job, bind(job), k).findNearest(table);
    return fetch(job, table);
}

void NeighbourCall::appendList(FetchedTable table, size_t start, size_t length, int query,
                               std::vector<DMatch>& list) const {
    const int* indices = table.indices.get();
    const float* distances = table.distances.get();
    for (size_t i = start; i < start + length && indices[i] >= 0; ++i)
        list.push_back(matchOf(query, indices[i], distances[i]));
}

bool NeighbourCall::prepare(MatchLists& matches) const {
    // The lists keep their memory. As in stock, there are none without a collection.
    matches.resize(images_.empty() ? 0 : queryCount_);
    for (std::vector<DMatch>& list : matches)
        list.clear();
    return queryCount_ > 0 && imageStarts_.back() > 0;
}

void NeighbourCall::nearest(std::vector<DMatch>& matches) const {
    matches.clear();
    if (queryCount_ == 0 || imageStarts_.back() == 0)
        return;
    run(noArray(), [&](Call& call) {
        Job& job = call.job();
        if (settings_.crossCheck) {
            matches = std::move(filterBlocking(job, bind(job), MatchFilter(0, true))[0]);
            for (DMatch& match : matches)
                match = matchOf(match.queryIdx, match.trainIdx, match.distance);
            return;
        }
        const FetchedTable fetched = fetchNearest(job, 1);
        matches.reserve(queryCount_);
        for (int query = 0; query < queryCount_; ++query)
            appendList(fetched, query, 1, query, matches);
    });
}

void NeighbourCall::nearest(int k, bool compact, MatchLists& matches) const {
    requireInRange("k", k, 1, INT_MAX);
    GPUFEAT_REQUIRE(k == 1 || !settings_.crossCheck, "k is %d; with crossCheck it must be 1", k);
    const bool hasWork = prepare(matches);
    if (hasWork && settings_.crossCheck) {
        std::vector<DMatch> mutual;
        nearest(mutual);
        for (const DMatch& match : mutual)
            matches[match.queryIdx].push_back(match);
    } else if (hasWork) {
        k = std::min(k, imageStarts_.back());
        run(noArray(), [&](Call& call) {
            const FetchedTable fetched = fetchNearest(call.job(), k);
            // While the device works.
            for (std::vector<DMatch>& list : matches)
                list.reserve(k);
            for (int query = 0; query < queryCount_; ++query)
                appendList(fetched, size_t{1} * query * k, k, query, matches[query]);
        });
    }
    if (compact)
        dropEmptyLists(matches);
}

void NeighbourCall::findWithin(Job& job, float maxDistance, MatchLists& matches) const {
    MatchStages stages(job, bind(job), INT_MAX);
    NeighbourTable table = NeighbourTable::inScratch(job, 1, queryCount_, tuning::usualRadiusCount);
    const DeviceRows countRows = job.scratchRows(sizeof(int), queryCount_);
    stages.findWithin(table, {maxDistance, countRows}, tuning::usualRadiusCount);
    FetchedTable fetched = fetch(job, table);
    const int* counts = job.fetch<int>(countRows.buffer, 0, queryCount_).get();

    const int longest = *std::max_element(counts, counts + queryCount_);
    const bool fits = longest <= tuning::usualRadiusCount;
    std::vector<Offset> starts(queryCount_ + 1);
    for (int query = 0; query < queryCount_; ++query)
        starts[query + 1] = starts[query] + (fits ? tuning::usualRadiusCount : counts[query]);
    if (!fits) {
        table = NeighbourTable::inScratch(job, 1, starts.back(), 1);
        // A few very long lists would take longer than all the rest.
        const int usualLength = std::max(static_cast<int>(starts.back() / queryCount_), longest / 8);
        stages.findWithin(table, {maxDistance, {}, job.upload(starts)}, usualLength);
        fetched = fetch(job, table);
    }
    for (int query = 0; query < queryCount_; ++query) {
        matches[query].reserve(counts[query]);
        appendList(fetched, starts[query], counts[query], query, matches[query]);
    }
}

void NeighbourCall::within(float maxDistance, bool compact, MatchLists& matches) const {
    checkMaxDistance(maxDistance);
    if (prepare(matches))
        run(noArray(), [&](Call& call) { findWithin(call.job(), maxDistance, matches); });
    if (compact)
        dropEmptyLists(matches);
}

void NeighbourCall::enqueue(int k, std::optional<float> maxDistance, OutputArray indices,
                            OutputArray distances, OutputArray counts) const {
    const auto differ = [](OutputArray a, OutputArray b) { return !a.needed() || a.getObj() != b.getObj(); };
    GPUFEAT_REQUIRE(differ(indices, distances) && differ(indices, counts) && differ(distances, counts),
                    "two of indices, distances and counts are the same matrix; each must have its own");
    run(indices, [&](Call& call) {
        Job& job = call.job();
        if (queryCount_ == 0) {
            for (const _OutputArray* output : {&indices, &distances, &counts})
                writeOutput(job, {}, *output);
            return;
        }
        const MatchInput input = bind(job);
        // The kernels write both tables, wanted or not.
        const auto tableFor = [&](OutputArray output, int type) {
            return output.needed() ? call.output(output, {k, queryCount_}, type)
                                   : job.scratchRows(rowBytesOf({k, 1}, type), queryCount_);
        };
        const DeviceRows ownIndices = tableFor(indices, CV_32S);
        const DeviceRows ownDistances = tableFor(distances, CV_32F);
        const NeighbourTable table{ownIndices.buffer.as<IndexRows>(),
                                   ownDistances.buffer.as<DistanceRows>(),
                                   {layoutOf(ownIndices), layoutOf(ownDistances), k}};
        if (maxDistance)
            MatchStages(job, input, INT_MAX)
                .findWithin(table, {*maxDistance, call.output(counts, {1, queryCount_}, CV_32S)}, k);
        else
            MatchStages(job, input, k).findNearest(table);
    });
}

void NeighbourCall::enqueueNearest(int k, OutputArray indices, OutputArray distances) const {
    requireInRange("k", k, 1, maxColumns);
    GPUFEAT_REQUIRE(!settings_.crossCheck,
                    "crossCheck is set; knnMatchAsync needs a matcher without it, while "
                    "matchFilteredAsync makes the mutual check");
    enqueue(k, std::nullopt, indices, distances, noArray());
}

void NeighbourCall::enqueueWithin(float maxDistance, int capacity, OutputArray indices, OutputArray distances,
                                  OutputArray counts) const {
    checkMaxDistance(maxDistance);
    requireInRange("capacity", capacity, 1, maxColumns);
    enqueue(capacity, maxDistance, indices, distances, counts);
}

} // namespace cv::gpufeat::impl
