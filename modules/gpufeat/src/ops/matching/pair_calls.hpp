#pragma once

// Filtered matching of pairs of images.

#include "ops/matching/settings.hpp"
#include "ops/matching/stages.hpp"

namespace cv::gpufeat::impl {

/// Descriptors and points in matrices, one for each image.
class PairCall {
public:
    /// Checks the arguments, and touches no device.
    PairCall(MatcherSettings settings, std::vector<Array> queries, std::vector<Array> trains,
             const MatchFilter& filter, const std::vector<Vec2i>& pairs, InputArrayOfArrays predictedPoints,
             InputArrayOfArrays trainPoints);

    std::vector<std::vector<DMatch>> run() const;
    void enqueue(DeviceMatches& matches, const Queue& queue) const;

private:
    Target target(const Queue& queue = Queue()) const;
    MatchInput bind(Job& job) const;

    MatcherSettings settings_;
    MatchFilter filter_;
    std::vector<Array> queries_;
    std::vector<Array> trains_;
    std::vector<Array> predictedPoints_;
    std::vector<Array> trainPoints_;
    DescriptorFormat format_;
    std::vector<Vec2i> pairs_;
};

/// Refuses features that no call has filled.
FeatureBlock firstBlockOf(const DeviceFeatures& features, const char* name);

/// Enqueues the writing of a guide for each row of each pair's queries; see isInWindow().
using WriteGuides = std::function<void(Job&, DevicePointer<Vec4f>)>;

void enqueueFeatureMatching(MatcherSettings settings, const DeviceFeatures& queries,
                            const DeviceFeatures& trains, const MatchFilter& filter,
                            const std::vector<Vec2i>& pairs, InputArrayOfArrays predictedPoints,
                            DeviceMatches& matches, const Queue& queue, const WriteGuides& writeGuides = {});

} // namespace cv::gpufeat::impl
