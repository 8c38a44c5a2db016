#include "primitives/features/device_features.hpp"

#include "primitives/features/fetched_features.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
using namespace impl;

void DeviceFeatures::State::fill(Target target, int imageCount, const FeatureLayout& features,
                                 const std::function<void(const FeatureBlock&)>& enqueue) {
    const DescriptorFormat descriptors = FeatureBlock::formatOf(features);
    const ListLayout lists{imageCount,
                           features.capacity,
                           features.imageStride,
                           2,
                           {{features.keypoints, KEYPOINT_COLUMNS, CV_32F},
                            {features.descriptors, descriptors.length, descriptors.depth}}};
    features_ = features;
    DeviceLists::fill(target, lists, [&](DeviceBytes results) { enqueue({results, features}); });
}

int DeviceFeatures::State::checked(int image) const {
    GPUFEAT_REQUIRE(image >= 0 && image < layout().listCount,
                    "image is %d, but these DeviceFeatures hold %d images", image, layout().listCount);
    return image;
}

DeviceFeatures::DeviceFeatures(int capacity) : state_(makePtr<State>(capacity)) {
    requireInRange("capacity", capacity, 0, INT_MAX);
}

int DeviceFeatures::imageCount() const { return state_->layout().listCount; }

int DeviceFeatures::capacity() const { return state_->layout().capacity; }

int DeviceFeatures::count(int image) const { return state_->fetchSummary(state_->checked(image)).count; }

int DeviceFeatures::total(int image) const { return state_->fetchSummary(state_->checked(image)).total; }

FeatureStatus DeviceFeatures::status(int image) const {
    return static_cast<FeatureStatus>(state_->fetchSummary(state_->checked(image)).status);
}

void DeviceFeatures::download(std::vector<KeyPoint>& keypoints, OutputArray descriptors, int image) const {
    const FeatureBlock block = state_->blockOf(image);
    Job job(state_->readingTarget());
    const FeatureOutput output{&keypoints, {}, descriptors};
    FetchedFeatures fetched(job, block, 1, output);
    const ListSummary summary = fetched.summaries()[0];
    if (summary.status != FEATURES_COMPLETE)
        CV_Error(
            Error::StsOutOfRange,
            format("image %d needs room for %d features, but the capacity is %d; enqueue it again with a "
                   "larger DeviceFeatures, use a blocking call, or take the strongest with copyToAsync",
                   image, summary.total, capacity()));
    fetched.deliver(0, summary.count, output);
    job.wait();
}

void DeviceFeatures::view(OutputArray keypoints, OutputArray descriptors, OutputArray summary,
                          int image) const {
    state_->view(state_->checked(image), {keypoints, descriptors}, summary);
}

void DeviceFeatures::copyToAsync(OutputArray keypoints, OutputArray descriptors, OutputArray summary,
                                 int image, const Queue& queue) const {
    state_->copyTo(state_->checked(image), {keypoints, descriptors}, summary, queue);
}

} // namespace cv::gpufeat
