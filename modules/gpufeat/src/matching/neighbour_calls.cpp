#include "matching/neighbour_calls.hpp"

#include "matching/checks.hpp"
#include "matching/device_matches.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

// Room for each query in the first search for a radius. If one has more, a second has room for exactly all.
constexpr int usualRadiusCount = 16;
// Of a matrix of neighbours.
constexpr int maxColumns = 1 << 24;

const uchar* fetchTable(Job& job, const NeighbourTable& table) {
    return job.download(table.indices, 0, 2 * table.layout.distances.first);
}

void dropEmptyLists(MatchLists& matches) {
    const auto isEmpty = [](const std::vector<DMatch>& list) { return list.empty(); };
    matches.erase(std::remove_if(matches.begin(), matches.end(), isEmpty), matches.end());
}

/// Where a kernel writes an output: in place if it can, or else in scratch memory.
class DeviceOutput {
public:
    DeviceOutput(Job& job, OutputArray output, Size size, int type, const SearchInput& input)
        : output_(output), result_{size, type, {}} {
        const std::optional<DeviceRows> own =
            output.needed() ? createOutput(job, size, type, output) : std::nullopt;
        isInPlace_ = own && own->buffer != input.query.rows && own->buffer != input.train.rows;
        const size_t step = size.width * sizeof(int);
        result_.onDevice = isInPlace_ ? *own : DeviceRows{job.scratch(step * size.height), 0, step};
    }

    DeviceRows rows() const { return result_.onDevice; }

    void deliver(Job& job) const {
        if (!isInPlace_)
            writeOutput(job, result_, output_);
    }

private:
    _OutputArray output_;
    Result result_;
    bool isInPlace_;
};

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

Target NeighbourCall::target(OutputArray output, const Queue& queue) const {
    return chooseTarget(settings_, std::max(residenceOf(query_, masks_, output), residenceOf(images_, {})),
                        queue);
}

SearchInput NeighbourCall::bind(Job& job) const {
    SearchInput input{settings_.norm, format_, Side::joining(job, query_, format_),
                      Side::joining(job, images_, format_)};
    input.mask = joinMasks(job, masks_, images_, queryCount_);
    return input;
}

DMatch NeighbourCall::matchOf(int query, int train, float distance) const {
    const auto start = std::upper_bound(imageStarts_.begin(), imageStarts_.end(), train) - 1;
    return {query, train - *start, static_cast<int>(start - imageStarts_.begin()), distance};
}

void NeighbourCall::readList(const uchar* table, const NeighbourLayout& layout, size_t start, size_t length,
                             int query, std::vector<DMatch>& list) const {
    const int* indices = reinterpret_cast<const int*>(table) + start;
    const float* distances = reinterpret_cast<const float*>(table + layout.distances.first) + start;
    list.resize(std::find(indices, indices + length, -1) - indices);
    for (size_t i = 0; i < list.size(); ++i)
        list[i] = matchOf(query, indices[i], distances[i]);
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
    Job job(target());
    matches = std::move(filterBlocking(job, bind(job), MatchFilter(0, settings_.crossCheck))[0]);
    for (DMatch& match : matches)
        match = matchOf(match.queryIdx, match.trainIdx, match.distance);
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
        Job job(target());
        const NeighbourTable table = NeighbourTable::inScratch(job, 1, queryCount_, k);
        MatchStages(job, bind(job), k).findNearest(table);
        const uchar* fetched = fetchTable(job, table);
        job.wait();
        for (int query = 0; query < queryCount_; ++query)
            readList(fetched, table.layout, size_t{1} * query * k, k, query, matches[query]);
    }
    if (compact)
        dropEmptyLists(matches);
}

void NeighbourCall::within(float maxDistance, bool compact, MatchLists& matches) const {
    checkMaxDistance(maxDistance);
    if (prepare(matches)) {
        Job job(target());
        MatchStages stages(job, bind(job), INT_MAX);
        NeighbourTable table = NeighbourTable::inScratch(job, 1, queryCount_, usualRadiusCount);
        const DeviceRows counted{job.scratch(queryCount_ * sizeof(int)), 0, sizeof(int)};
        stages.findWithin(table, {maxDistance, counted});
        const auto* counts =
            reinterpret_cast<const int*>(job.download(counted.buffer, 0, queryCount_ * sizeof(int)));
        const uchar* fetched = fetchTable(job, table);
        job.wait();

        const bool fits = *std::max_element(counts, counts + queryCount_) <= usualRadiusCount;
        std::vector<Offset> starts(queryCount_ + 1);
        for (int query = 0; query < queryCount_; ++query)
            starts[query + 1] = starts[query] + (fits ? usualRadiusCount : counts[query]);
        if (!fits) {
            table = NeighbourTable::inScratch(job, 1, starts.back(), 1);
            const RadiusLimit exact{maxDistance, {}, job.scratch(starts.size() * sizeof(Offset))};
            job.upload(exact.starts, 0, starts);
            stages.findWithin(table, exact);
            fetched = fetchTable(job, table);
            job.wait();
        }
        for (int query = 0; query < queryCount_; ++query)
            readList(fetched, table.layout, starts[query], counts[query], query, matches[query]);
    }
    if (compact)
        dropEmptyLists(matches);
}

void NeighbourCall::enqueue(int k, std::optional<float> maxDistance, OutputArray indices,
                            OutputArray distances, OutputArray counts, const Queue& queue) const {
    const auto differ = [](OutputArray a, OutputArray b) { return !a.needed() || a.getObj() != b.getObj(); };
    GPUFEAT_REQUIRE(differ(indices, distances) && differ(indices, counts) && differ(distances, counts),
                    "two of indices, distances and counts are the same matrix; each must have its own");
    Job job(target(indices, queue));
    if (queryCount_ == 0) {
        for (const _OutputArray* output : {&indices, &distances, &counts})
            writeOutput(job, {}, *output);
        return;
    }
    const SearchInput input = bind(job);
    const DeviceOutput ownIndices(job, indices, {k, queryCount_}, CV_32S, input);
    const DeviceOutput ownDistances(job, distances, {k, queryCount_}, CV_32F, input);
    const NeighbourTable table{ownIndices.rows().buffer,
                               ownDistances.rows().buffer,
                               {layoutOf(ownIndices.rows()), layoutOf(ownDistances.rows()), k}};
    if (maxDistance) {
        const DeviceOutput ownCounts(job, counts, {1, queryCount_}, CV_32S, input);
        MatchStages(job, input, INT_MAX).findWithin(table, {*maxDistance, ownCounts.rows()});
        ownCounts.deliver(job);
    } else {
        MatchStages(job, input, k).findNearest(table);
    }
    ownIndices.deliver(job);
    ownDistances.deliver(job);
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
