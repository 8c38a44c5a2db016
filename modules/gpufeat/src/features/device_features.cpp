#include "features/device_features.hpp"

#include "features/fetched_features.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/gpumat.hpp"
#include "runtime/require.hpp"

#include <utility>

namespace cv::gpufeat {
using namespace impl;

void DeviceFeatures::State::fill(Target target, int imageCount, const FeatureLayout& layout,
                                 const std::function<void(const FeatureBlock&)>& enqueue) {
    const size_t bytes = layout.imageStride * imageCount;
    if (target.device != device_ || buffer_.bytes < bytes)
        buffer_ = target.device->allocate(Memory::device, bytes);
    else if (filled_)
        filled_->holdBack(target.queue);
    for (const std::shared_ptr<Fence>& reader : std::exchange(readers_, {}))
        if (target.device == device_)
            reader->holdBack(target.queue);
    device_ = target.device;
    block_ = {buffer_.handle(), layout};
    imageCount_ = 0;
    try {
        enqueue(block_);
        filled_ = device_->mark(target.queue);
    } catch (...) {
        // Part of the work may be queued, with no fence behind it.
        buffer_ = {};
        throw;
    }
    imageCount_ = imageCount;
}

FeatureBlock DeviceFeatures::State::blockOf(int image) const {
    GPUFEAT_REQUIRE(image >= 0 && image < imageCount_, "image is %d, but these DeviceFeatures hold %d images",
                    image, imageCount_);
    return block_.from(image);
}

FeatureSummary DeviceFeatures::State::fetchSummary(const FeatureBlock& block) const {
    Job job(readingTarget());
    return FetchedFeatures(job, block, 1, {}).summaries()[0];
}

Target DeviceFeatures::State::readingTarget() const {
    const Target target = targetOn(*device_);
    readyFor(target.queue);
    return target;
}

void DeviceFeatures::State::addReader(std::shared_ptr<Fence> done) {
    const std::lock_guard lock(readersMutex_);
    readers_.erase(readers_.begin(), std::find_if(readers_.begin(), readers_.end(),
                                                  [](const auto& reader) { return !reader->reached(); }));
    readers_.push_back(std::move(done));
}

DeviceFeatures::DeviceFeatures(int capacity) : state_(makePtr<State>(capacity)) {
    requireInRange("capacity", capacity, 0, INT_MAX);
}

int DeviceFeatures::imageCount() const { return state_->imageCount(); }

int DeviceFeatures::capacity() const { return state_->capacity(); }

int DeviceFeatures::count(int image) const { return state_->fetchSummary(state_->blockOf(image)).count; }

void DeviceFeatures::download(std::vector<KeyPoint>& keypoints, OutputArray descriptors, int image) const {
    const FeatureBlock block = state_->blockOf(image);
    Job job(state_->readingTarget());
    const FeatureOutput output{&keypoints, {}, descriptors};
    FetchedFeatures fetched(job, block, 1, output);
    const FeatureSummary summary = fetched.summaries()[0];
    if (summary.status != FEATURES_COMPLETE)
        CV_Error(
            Error::StsOutOfRange,
            format("image %d needs room for %s%d features, but the capacity is %d; enqueue it again with a "
                   "larger DeviceFeatures, or use a blocking call",
                   image, summary.status == FEATURES_TOO_DENSE ? "at least " : "", summary.count,
                   capacity()));
    fetched.deliver(0, summary.count, output);
    job.wait();
}

void DeviceFeatures::view(OutputArray keypoints, OutputArray descriptors, OutputArray summary,
                          int image) const {
    const FeatureBlock block = state_->blockOf(image);
    const auto point = [&](OutputArray header, const Result& part) {
        if (header.needed() && part.size.empty())
            releaseOutput(header);
        else if (header.needed())
            state_->device().wrap(part.onDevice, part.size, part.type, header);
    };
    point(keypoints, block.keypoints(capacity()));
    point(descriptors, block.descriptors(capacity()));
    point(summary, block.summary());
}

void DeviceFeatures::copyToAsync(OutputArray keypoints, OutputArray descriptors, OutputArray summary,
                                 int image, const Queue& queue) const {
    const FeatureBlock block = state_->blockOf(image);
    Job job(queue.backend() == BACKEND_AUTO ? targetOn(state_->device())
                                            : chooseTarget(BACKEND_AUTO, Residence::host, queue));
    GPUFEAT_REQUIRE(&job.device() == &state_->device(),
                    "the results are on %s, but queue is on %s or in another context; they must be the same",
                    state_->device().description().c_str(), job.device().description().c_str());
    state_->readyFor(job.target().queue);
    writeOutput(job, block.keypoints(capacity()), keypoints);
    writeOutput(job, block.descriptors(capacity()), descriptors);
    writeOutput(job, block.summary(), summary);
    state_->addReader(job.mark());
}

} // namespace cv::gpufeat
