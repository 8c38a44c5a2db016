#pragma once

// Where filtered matches go: to the host at once, or into a DeviceMatches.

#include "ops/matching/stages.hpp"

namespace cv::gpufeat {

class DeviceMatches::State : public impl::DeviceLists {
public:
    /// The query image and the train image of each list.
    std::vector<Vec2i> pairs;
    /// Whether the queries are not features, as after matchInWindowsAsync.
    bool queriesAreWindows = false;
};

} // namespace cv::gpufeat

namespace cv::gpufeat::impl {

/// Refuses matches that were made from only some of an image's features.
int completeCount(ListSummary summary, int pair);

/// Waits, and returns the matches of each pair.
std::vector<std::vector<DMatch>> filterBlocking(Job& job, const MatchInput& input, const MatchFilter& filter);

void enqueueFilter(Job& job, const MatchInput& input, const MatchFilter& filter, DeviceMatches& matches);

} // namespace cv::gpufeat::impl
