#pragma once

#include "features/feature_block.hpp"

#include <functional>

namespace cv::gpufeat {

class DeviceFeatures::State {
public:
    explicit State(int capacity) : requestedCapacity_(capacity) {}

    /// 0 leaves the choice to the detector.
    int requestedCapacity() const { return requestedCapacity_; }
    int imageCount() const { return imageCount_; }
    int capacity() const { return block_.layout.capacity; }

    /// Makes room, and has `enqueue` fill it on that target. If that throws, no results are left.
    void fill(impl::Target target, int imageCount, const impl::FeatureLayout& layout,
              const std::function<void(const impl::FeatureBlock&)>& enqueue);

    /// Refuses an image that is not there.
    impl::FeatureBlock blockOf(int image) const;
    /// Of one of its blocks. It waits.
    impl::FeatureSummary fetchSummary(const impl::FeatureBlock& block) const;
    impl::Device& device() const { return *device_; }
    /// A queue of the calling thread's on which the results are ready.
    impl::Target readingTarget() const;
    /// Makes later work on `queue` wait for the results.
    void readyFor(impl::QueueHandle queue) const { filled_->holdBack(queue); }
    /// Makes the next fill wait for queued work that reads the results. Any thread may call it.
    void addReader(std::shared_ptr<impl::Fence> done);

private:
    int requestedCapacity_;
    int imageCount_ = 0;
    impl::Device* device_ = nullptr;
    impl::Buffer buffer_;
    impl::FeatureBlock block_;
    std::shared_ptr<impl::Fence> filled_;
    std::mutex readersMutex_;
    std::vector<std::shared_ptr<impl::Fence>> readers_;
};

} // namespace cv::gpufeat
