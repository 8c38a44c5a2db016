#pragma once

#include "kernels/feature_block.h"
#include "runtime/array.hpp"

#include <opencv2/gpufeat/device_features.hpp>

namespace cv::gpufeat::impl {

/// A row of descriptors. It has no elements for a call that only detects.
struct DescriptorFormat {
    int length = 0;
    int depth = CV_8U;
};

/// Results for a batch in device memory; FeatureLayout describes them.
struct CV_EXPORTS FeatureBlock {
    BufferHandle buffer = nullptr;
    FeatureLayout layout{};

    static FeatureLayout layoutFor(int capacity, DescriptorFormat descriptors, bool hasKeypoints = true);
    static DescriptorFormat formatOf(const FeatureLayout& layout);
    /// The block that starts at that image.
    FeatureBlock from(size_t image) const;

    /// The first image's first `count` rows. `fetched` is the host's copy of that image's results, or null.
    Result keypoints(int count, const uchar* fetched = nullptr) const;
    Result descriptors(int count, const uchar* fetched = nullptr) const;
};

/// A quarter more than was asked for leaves room for the usual ties.
int defaultCapacity(int64 requested);

FeatureSummary summaryOf(const uchar* fetched);
void toKeyPoints(const Result& fetchedRows, std::vector<KeyPoint>& keypoints);

} // namespace cv::gpufeat::impl
