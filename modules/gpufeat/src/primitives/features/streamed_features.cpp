#include "primitives/features/streamed_features.hpp"

namespace cv::gpufeat::impl {

bool StreamedFeatures::suits(const Device& device, const FeatureLayout& layout, const FeatureOutput& output) {
    constexpr size_t mostPinnedBytes = size_t{64} << 20;
    return device.writesPinnedMemory() && output.descriptors.isMat() && layout.imageStride <= mostPinnedBytes;
}

void StreamedFeatures::fill(const std::function<void(DeviceBytes, int, int)>& enqueue) {
    // Each share is a launch, whose last groups leave the device partly idle.
    constexpr int rowsEach = 5000;
    constexpr int mostShares = 8;
    const int shareCount = std::clamp(likelyCount_ / rowsEach, 1, mostShares);
    if (!block_)
        block_ = job_.scratchOnHost(layout_.imageStride);
    arrivals_.clear(); // it is filled again if memory ran out
    for (int share = 0; share < shareCount; ++share) {
        enqueue(block_, share, shareCount);
        arrivals_.push_back(job_.device().mark(job_.target().queue));
    }
}

Fetched<uchar> StreamedFeatures::start() const {
    arrivals_.front()->wait();
    return onHost();
}

void StreamedFeatures::deliverDescriptors(int count, int type, OutputArray output) const {
    const Result all = FeatureBlock{block_, layout_}.descriptors(count);
    output.create(all.size, type);
    const Mat to = output.getMat();
    const int shareCount = static_cast<int>(arrivals_.size());
    const Fetched<uchar> first = onHost().at(layout_.descriptors);
    for (int share = 0; share < shareCount; ++share) {
        const Range rows(firstRowOfShare(share, shareCount, count),
                         firstRowOfShare(share + 1, shareCount, count));
        arrivals_[share]->wait();
        if (!rows.empty())
            convertToMat(job_,
                         {{all.size.width, rows.size()},
                          all.type,
                          all.onDevice,
                          first.at(rows.start * all.onDevice.step)},
                         type, to.rowRange(rows));
    }
}

} // namespace cv::gpufeat::impl
