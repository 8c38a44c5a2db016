#pragma once

#include "primitives/features/feature_block.hpp"

namespace cv::gpufeat::impl {

/// Where one image's results go. Each may be absent.
struct FeatureOutput {
    std::vector<KeyPoint>* keypoints = nullptr;
    _OutputArray keypointRows = {};
    _OutputArray descriptors = {};
    /// The block has bytes, for a host matrix that is to hold them as floats: a quarter of the transfer.
    bool widensDescriptors = false;
    /// Columns of the keypoints, as goodFeaturesToTrack returns them.
    _OutputArray positions = {};
    _OutputArray responses = {};

    bool needsRowsOnHost() const {
        return keypoints || keypointRows.isMat() || positions.needed() || responses.needed();
    }
};

/// Brings a block's results to the caller. Small ones come whole, with one wait; for large ones a second
/// wait, once the counts are known, costs less than the unused rows would.
class FetchedFeatures {
public:
    /// With a guess at the count of a single image that has no descriptors, only about so many rows come at
    /// first. Nothing does if the first image's outputs are all on a device.
    FetchedFeatures(Job& job, const FeatureBlock& block, size_t imageCount, const FeatureOutput& firstOutput,
                    int likelyCount = 0);

    /// Waits.
    std::vector<ListSummary> summaries();
    /// Copies on the device are left for the job's next wait.
    void deliver(size_t image, int count, const FeatureOutput& output);

private:
    bool isStreamed() const;
    Result fetch(Result part);

    Job& job_;
    FeatureBlock block_;
    size_t imageCount_;
    Fetched<uchar> start_; // of the block, if that came before the counts
    size_t startBytes_ = 0;
};

} // namespace cv::gpufeat::impl
