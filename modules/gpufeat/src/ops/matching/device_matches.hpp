#pragma once

// Where filtered matches go: to the host at once, or into a DeviceMatches.

#include "ops/matching/stages.hpp"

namespace cv::gpufeat::impl {

/// Waits, and returns the matches of each pair.
std::vector<std::vector<DMatch>> filterBlocking(Job& job, const MatchInput& input, const MatchFilter& filter);

void enqueueFilter(Job& job, const MatchInput& input, const MatchFilter& filter, DeviceMatches& matches);

} // namespace cv::gpufeat::impl
