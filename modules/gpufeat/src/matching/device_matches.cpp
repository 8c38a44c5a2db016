#include "matching/device_matches.hpp"

#include "features/device_features.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(sizeof(MatchRow) == sizeof(DMatch));

/// Refuses matches that were made from only some of an image's features.
int completeCount(FeatureSummary summary, int pair) {
    if (summary.status != FEATURES_COMPLETE)
        CV_Error(Error::StsOutOfRange, format("pair %d has an image whose features did not all fit their "
                                              "capacity; DeviceFeatures::download says what it needs",
                                              pair));
    return summary.count;
}

void readMatches(const uchar* fetched, const FeatureLayout& layout, int pair, std::vector<DMatch>& matches) {
    const auto* rows = reinterpret_cast<const DMatch*>(fetched + layout.descriptors);
    matches.assign(rows, rows + completeCount(*reinterpret_cast<const FeatureSummary*>(fetched), pair));
}

FeatureBlock blockOfPair(const DeviceMatches& matches, int pair) {
    GPUFEAT_REQUIRE(pair >= 0 && pair < matches.pairCount(),
                    "pair is %d, but these DeviceMatches hold %d pairs", pair, matches.pairCount());
    return matches.state().blockOf(pair);
}

} // namespace

std::vector<std::vector<DMatch>> filterBlocking(Job& job, const SearchInput& input,
                                                const MatchFilter& filter) {
    std::vector<std::vector<DMatch>> matches(input.pairs.size());
    if (matches.empty())
        return matches;
    const FeatureLayout layout = matchLayout(input.query.layout.capacity);
    const FeatureBlock results{job.scratch(layout.imageStride * matches.size()), layout};
    MatchStages(job, input, 2).filter(filter, results);
    const uchar* fetched = job.download(results.buffer, 0, layout.imageStride * matches.size());
    job.wait();
    for (size_t pair = 0; pair < matches.size(); ++pair)
        readMatches(fetched + pair * layout.imageStride, layout, static_cast<int>(pair), matches[pair]);
    return matches;
}

void enqueueFilter(Job& job, const SearchInput& input, const MatchFilter& filter, DeviceMatches& matches) {
    matches.state().fill(job.target(), static_cast<int>(input.pairs.size()),
                         matchLayout(input.query.layout.capacity), [&](const FeatureBlock& results) {
                             if (!input.pairs.empty())
                                 MatchStages(job, input, 2).filter(filter, results);
                         });
}

} // namespace impl

using namespace impl;

DeviceMatches::DeviceMatches() = default;

int DeviceMatches::pairCount() const { return rows_.imageCount(); }

int DeviceMatches::count(int pair) const {
    return completeCount(state().fetchSummary(blockOfPair(*this, pair)), pair);
}

void DeviceMatches::download(std::vector<DMatch>& matches, int pair) const {
    const FeatureBlock block = blockOfPair(*this, pair);
    Job job(state().readingTarget());
    const uchar* fetched = job.download(block.buffer, block.layout.firstImage, block.layout.imageStride);
    job.wait();
    readMatches(fetched, block.layout, pair, matches);
}

void DeviceMatches::view(OutputArray matches, OutputArray summary, int pair) const {
    blockOfPair(*this, pair);
    rows_.view(noArray(), matches, summary, pair);
}

void DeviceMatches::copyToAsync(OutputArray matches, OutputArray summary, int pair,
                                const Queue& queue) const {
    blockOfPair(*this, pair);
    rows_.copyToAsync(noArray(), matches, summary, pair, queue);
}

} // namespace cv::gpufeat
