#pragma once

#include "primitives/features/device_lists.hpp"
#include "primitives/features/feature_block.hpp"

namespace cv::gpufeat {

class DeviceFeatures::State : public impl::DeviceLists {
public:
    explicit State(int capacity) : requestedCapacity_(capacity) {}

    /// 0 leaves the choice to the detector.
    int requestedCapacity() const { return requestedCapacity_; }

    void fill(impl::Target target, int imageCount, const impl::FeatureLayout& features,
              const std::function<void(const impl::FeatureBlock&)>& enqueue);

    /// Refuses an image that is not there.
    int checked(int image) const;
    impl::FeatureBlock blockOf(int image) const {
        return impl::FeatureBlock{buffer(), features_}.from(checked(image));
    }

private:
    int requestedCapacity_;
    impl::FeatureLayout features_{};
};

} // namespace cv::gpufeat
