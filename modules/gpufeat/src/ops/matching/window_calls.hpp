#pragma once

// Matching in which each query has a window of its own.

#include "ops/matching/settings.hpp"
#include "ops/matching/stages.hpp"

namespace cv::gpufeat::impl {

/// The input for queries with windows, against the first image of a block.
MatchInput inputInWindows(int norm, DescriptorFormat format, Side queries, DeviceRows windows, int columns,
                          const FeatureBlock& features);

class WindowCall {
public:
    /// Checks the arguments, and touches no device.
    WindowCall(MatcherSettings settings, InputArray queryDescriptors, InputArray windows,
               const MatchFilter& filter);

    std::vector<DMatch> run(const std::vector<KeyPoint>& keypoints, InputArray trainDescriptors) const;
    void enqueue(const DeviceFeatures& features, int image, DeviceMatches& matches, const Queue& queue) const;

private:
    MatchInput bind(Job& job, DescriptorFormat format, const FeatureBlock& features) const;

    MatcherSettings settings_;
    MatchFilter filter_;
    Array queries_;
    Array windows_;
};

} // namespace cv::gpufeat::impl
