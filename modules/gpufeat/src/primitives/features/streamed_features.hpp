#pragma once

#include "primitives/features/fetched_features.hpp"

namespace cv::gpufeat::impl {

/// A second block for one image, in the host's memory. A detector that takes long to describe can write its
/// results there in shares, so that the host unpacks one share of the descriptors while the next is made.
class StreamedFeatures {
public:
    /// @param likelyCount A guess at the count, or 0.
    StreamedFeatures(Job& job, const FeatureLayout& layout, int likelyCount)
        : job_(job), layout_(layout), likelyCount_(likelyCount) {}

    /// Whether a blocking call on one image may offer this to its detector.
    static bool suits(const Device& device, const FeatureLayout& layout, const FeatureOutput& output);

    /// Has `enqueue(block, share, shareCount)` write each share's descriptors, from firstRowOfShare() on. The
    /// first share also has the summary and all keypoints.
    void fill(const std::function<void(DeviceBytes, int, int)>& enqueue);
    bool isFilled() const { return !arrivals_.empty(); }

    /// Waits for the summary and the keypoints.
    Fetched<uchar> start() const;
    /// Waits for each share of the descriptors in turn, and converts it to `type`.
    void deliverDescriptors(int count, int type, OutputArray output) const;

private:
    Fetched<uchar> onHost() const { return {job_, 0, block_.handle()}; }

    Job& job_;
    FeatureLayout layout_;
    int likelyCount_;
    DeviceBytes block_ = nullptr;
    std::vector<std::shared_ptr<Fence>> arrivals_;
};

} // namespace cv::gpufeat::impl
