#pragma once

#include "primitives/features/kernels/feature_block.h"
#include "runtime/array.hpp"

#include <opencv2/gpufeat/device_features.hpp>

namespace cv::gpufeat::impl {

class StreamedFeatures;

/// A row of descriptors. It has no elements for a call that only detects.
struct DescriptorFormat {
    int length = 0;
    int depth = CV_8U;
};

/// Results for a batch in device memory; FeatureLayout describes them.
struct FeatureBlock {
    DeviceBytes buffer = nullptr;
    FeatureLayout layout{};
    /// Whether the caller runs again with more room after an overflow, and so needs only the total then.
    bool isRetried = false;
    /// What a blocking call offers for its one image. A detector need not use it.
    StreamedFeatures* stream = nullptr;

    static FeatureLayout layoutFor(int capacity, DescriptorFormat descriptors);
    static DescriptorFormat formatOf(const FeatureLayout& layout);
    /// The block that starts at that image.
    FeatureBlock from(size_t image) const;

    /// Writes the first image's summary, for results that no kernel counts.
    void uploadCount(Job& job, int count) const;

    /// The first image's first `count` rows.
    Result keypoints(int count) const;
    Result descriptors(int count) const;
};

/// One image's features from a caller, in scratch memory. `name` is that of the descriptors.
FeatureBlock uploadFeatures(Job& job, const std::vector<KeyPoint>& keypoints, const Array& descriptors,
                            const char* name);

/// Has `write` list up to `most` keypoints for each image, and leaves the strongest of them in `results`.
void keepStrongest(Job& job, const FeatureBlock& results, int imageCount, int most,
                   const std::function<void(const FeatureBlock&)>& write);

/// A quarter more leaves room for the usual ties.
int defaultCapacity(double usualCount);

} // namespace cv::gpufeat::impl
