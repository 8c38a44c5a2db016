#include "matching/neighbour_calls.hpp"

#include "matching/checks.hpp"
#include "matching/device_matches.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

// Room for each query in the first search for a radius. If one has more, a second has room for exactly all.
constexpr int usualRadiusCount = 16;
// Of a matrix of neighbours.
constexpr int maxColumns = 1 << 24;

FetchedTable fetch(Job& job, const NeighbourTable& table) {
    const size_t half = table.layout.distances.first;
    const uchar* fetched = job.download(table.indices, 0, 2 * half);
    return {reinterpret_cast<const int*>(fetched), reinterpret_cast<const float*>(fetched + half)};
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

Call NeighbourCall::open(const Queue* queue, OutputArray output) const {
    std::vector<Array> inputs = query_;
    for (const std::vector<Array>* list : {&images_, &masks_})
        std::copy(list->begin(), list->end(), std::back_inserter(inputs));
    return {settings_, queue, std::move(inputs), {output}};
}

SearchInput NeighbourCall::bind(Job& job) const {
    const auto [query, train] = Side::joiningBoth(job, query_, images_, format_);
    SearchInput input{settings_.norm, format_, query, train};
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
    for (size_t i = start; i < start + length && table.indices[i] >= 0; ++i)
        list.push_back(matchOf(query, table.indices[i], table.distances[i]));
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
    Call call = open();
    Job& job = call.job();
    if (settings_.crossCheck) {
        matches = std::move(filterBlocking(job, bind(job), MatchFilter(0, true))[0]);
        for (DMatch& match : matches)
            match = matchOf(match.queryIdx, match.trainIdx, match.distance);
        return;
    }
    const FetchedTable fetched = fetchNearest(job, 1);
    job.wait();
    matches.reserve(queryCount_);
    for (int query = 0; query < queryCount_; ++query)
        appendList(fetched, query, 1, query, matches);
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
        Call call = open();
        const FetchedTable fetched = fetchNearest(call.job(), k);
        // While the device works.
        for (std::vector<DMatch>& list : matches)
            list.reserve(k);
        call.job().wait();
        for (int query = 0; query < queryCount_; ++query)
            appendList(fetched, size_t{1} * query * k, k, query, matches[query]);
    }
    if (compact)
        dropEmptyLists(matches);
}

void NeighbourCall::within(float maxDistance, bool compact, MatchLists& matches) const {
    checkMaxDistance(maxDistance);
    if (prepare(matches)) {
        Call call = open();
        Job& job = call.job();
        MatchStages stages(job, bind(job), INT_MAX);
        NeighbourTable table = NeighbourTable::inScratch(job, 1, queryCount_, usualRadiusCount);
        const DeviceRows counted{job.scratch(queryCount_ * sizeof(int)), 0, sizeof(int)};
        stages.findWithin(table, {maxDistance, counted}, usualRadiusCount);
        const auto* counts =
            reinterpret_cast<const int*>(job.download(counted.buffer, 0, queryCount_ * sizeof(int)));
        FetchedTable fetched = fetch(job, table);
        job.wait();

        const int longest = *std::max_element(counts, counts + queryCount_);
        const bool fits = longest <= usualRadiusCount;
        std::vector<Offset> starts(queryCount_ + 1);
        for (int query = 0; query < queryCount_; ++query)
            starts[query + 1] = starts[query] + (fits ? usualRadiusCount : counts[query]);
        if (!fits) {
            table = NeighbourTable::inScratch(job, 1, starts.back(), 1);
            const RadiusLimit exact{maxDistance, {}, job.scratch(starts.size() * sizeof(Offset))};
            job.upload(exact.starts, 0, starts);
            // A few very long lists would take longer than all the rest.
            stages.findWithin(table, exact,
                              std::max(static_cast<int>(starts.back() / queryCount_), longest / 8));
            fetched = fetch(job, table);
            job.wait();
        }
        for (int query = 0; query < queryCount_; ++query) {
            matches[query].reserve(counts[query]);
            appendList(fetched, starts[query], counts[query], query, matches[query]);
        }
    }
    if (compact)
        dropEmptyLists(matches);
}

void NeighbourCall::enqueue(int k, std::optional<float> maxDistance, OutputArray indices,
                            OutputArray distances, OutputArray counts, const Queue& queue) const {
    const auto differ = [](OutputArray a, OutputArray b) { return !a.needed() || a.getObj() != b.getObj(); };
    GPUFEAT_REQUIRE(differ(indices, distances) && differ(indices, counts) && differ(distances, counts),
                    "two of indices, distances and counts are the same matrix; each must have its own");
    Call call = open(&queue, indices);
    Job& job = call.job();
    if (queryCount_ == 0) {
        for (const _OutputArray* output : {&indices, &distances, &counts})
            writeOutput(job, {}, *output);
        return;
    }
    const SearchInput input = bind(job);
    // The kernels write both tables, wanted or not.
    const auto tableFor = [&](OutputArray output, int type) {
        const size_t step = rowBytesOf({k, 1}, type);
        return output.needed() ? call.output(output, {k, queryCount_}, type)
                               : DeviceRows{job.scratch(step * queryCount_), 0, step};
    };
    const DeviceRows ownIndices = tableFor(indices, CV_32S);
    const DeviceRows ownDistances = tableFor(distances, CV_32F);
    const NeighbourTable table{
        ownIndices.buffer, ownDistances.buffer, {layoutOf(ownIndices), layoutOf(ownDistances), k}};
    if (maxDistance)
        MatchStages(job, input, INT_MAX)
            .findWithin(table, {*maxDistance, call.output(counts, {1, queryCount_}, CV_32S)}, k);
    else
        MatchStages(job, input, k).findNearest(table);
    call.finish();
}

void NeighbourCall::enqueueNearest(int k, OutputArray indices, OutputArray distances,
                                   const Queue& queue) const {
    requireInRange("k", k, 1, maxColumns);
    GPUFEAT_REQUIRE(!settings_.crossCheck,
                    "crossCheck is set; knnMatchAsync needs a matcher without it, while "
                    "matchFilteredAsync makes the mutual check");
    enqueue(k, std::nullopt, indices, distances, noArray(), queue);
}

void NeighbourCall::enqueueWithin(float maxDistance, int capacity, OutputArray indices, OutputArray distances,
                                  OutputArray counts, const Queue& queue) const {
    checkMaxDistance(maxDistance);
    requireInRange("capacity", capacity, 1, maxColumns);
    enqueue(capacity, maxDistance, indices, distances, counts, queue);
}

} // namespace cv::gpufeat::impl
