#include "ops/matching/device_matches.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat {

namespace impl {

static_assert(sizeof(MatchRow) == sizeof(DMatch));

int completeCount(ListSummary summary, int pair) {
    if (summary.status != FEATURES_COMPLETE)
        CV_Error(Error::StsOutOfRange, format("pair %d has an image whose features did not all fit their "
                                              "capacity; DeviceFeatures::total says what it needs",
                                              pair));
    return summary.count;
}

namespace {

std::vector<DMatch> matchesAt(const uchar* list, int pair) {
    const auto* rows = reinterpret_cast<const DMatch*>(list + sizeof(ListSummary));
    return {rows, rows + completeCount(*reinterpret_cast<const ListSummary*>(list), pair)};
}

/// Waits, and returns the matches of that many lists, from pair `first` on.
std::vector<std::vector<DMatch>> fetchMatches(Job& job, DeviceBytes lists, size_t stride, int first,
                                              int count) {
    const Fetched<uchar> fetched = job.fetch(lists, first * stride, count * stride);
    std::vector<std::vector<DMatch>> matches(count);
    for (int i = 0; i < count; ++i)
        matches[i] = matchesAt(fetched.get() + i * stride, first + i);
    return matches;
}

int checkedPair(const DeviceMatches& matches, int pair) {
    GPUFEAT_REQUIRE(pair >= 0 && pair < matches.pairCount(),
                    "pair is %d, but these DeviceMatches hold %d pairs", pair, matches.pairCount());
    return pair;
}

} // namespace

std::vector<std::vector<DMatch>> filterBlocking(Job& job, const MatchInput& input,
                                                const MatchFilter& filter) {
    const ListLayout layout = matchLayout(input);
    if (layout.listCount == 0)
        return {};
    const DeviceBytes results = job.scratch(layout.listStride * layout.listCount);
    MatchStages(job, input, 2).filter(filter, results, layout.listStride);
    return fetchMatches(job, results, layout.listStride, 0, layout.listCount);
}

void enqueueFilter(Job& job, const MatchInput& input, const MatchFilter& filter, DeviceMatches& matches) {
    const ListLayout layout = matchLayout(input);
    matches.state().pairs = input.pairs;
    matches.state().queriesAreWindows = input.query.layout.windowColumns > 0;
    matches.state().fill(job.target(), layout, [&](DeviceBytes results) {
        if (layout.listCount > 0)
            MatchStages(job, input, 2).filter(filter, results, layout.listStride);
    });
}

} // namespace impl

using namespace impl;

DeviceMatches::DeviceMatches() : state_(makePtr<State>()) {}

int DeviceMatches::pairCount() const { return state_->layout().listCount; }

int DeviceMatches::count(int pair) const {
    return completeCount(state_->fetchSummary(checkedPair(*this, pair)), pair);
}

void DeviceMatches::download(std::vector<DMatch>& matches, int pair) const {
    checkedPair(*this, pair);
    Job job(state_->readingTarget());
    matches = std::move(fetchMatches(job, state_->buffer(), state_->layout().listStride, pair, 1)[0]);
}

void DeviceMatches::downloadAll(std::vector<std::vector<DMatch>>& matches) const {
    std::vector<std::vector<DMatch>> all(pairCount());
    if (!all.empty()) {
        Job job(state_->readingTarget());
        const Mat lists = state_->fetchAll(job, sizeof(ListSummary), sizeof(DMatch));
        for (int i = 0; i < lists.rows; ++i)
            all[i] = matchesAt(lists.ptr(i), i);
    }
    matches = std::move(all);
}

void DeviceMatches::view(OutputArray matches, OutputArray summary, int pair) const {
    state_->view(checkedPair(*this, pair), {matches}, summary);
}

void DeviceMatches::copyToAsync(OutputArray matches, OutputArray summary, int pair,
                                const Queue& queue) const {
    state_->copyTo(checkedPair(*this, pair), {matches}, summary, queue);
}

} // namespace cv::gpufeat
