#include "primitives/features/blocking_calls.hpp"

#include "primitives/features/streamed_features.hpp"

namespace cv::gpufeat::impl {
namespace {

/// A long list is fetched in parts, so that its results need bounded memory.
size_t partLength(const FeatureLayout& layout, size_t remaining) {
    constexpr size_t maxPartBytes = size_t{64} << 20;
    return std::clamp<size_t>(maxPartBytes / layout.imageStride, 1, remaining);
}

} // namespace

int detectBlocking(Target target, const Frames& frames, FeatureLayout layout, int lastCount,
                   const EnqueueDetection& enqueue, const std::vector<FeatureOutput>& outputs) {
    int largestCount = 0;
    for (size_t first = 0; first < frames.size();) {
        const size_t length = partLength(layout, frames.size() - first);
        Job job(target);
        StreamedFeatures stream(job, layout, std::max(lastCount, largestCount));
        const bool mayStream = length == 1 && StreamedFeatures::suits(job.device(), layout, outputs[first]);
        const FeatureBlock block{job.scratch(layout.imageStride * length), layout, true,
                                 mayStream ? &stream : nullptr};
        enqueue(frames.slice(first, length), block);
        FetchedFeatures fetched(job, block, length, outputs[first], std::max(lastCount, largestCount));
        const std::vector<ListSummary> summaries = fetched.summaries();
        for (const ListSummary& summary : summaries)
            largestCount = std::max(largestCount, summary.total);
        if (largestCount > layout.capacity) {
            layout = FeatureBlock::layoutFor(largestCount, FeatureBlock::formatOf(layout));
            continue;
        }
        for (size_t i = 0; i < length; ++i, ++first)
            fetched.deliver(i, summaries[i].count, outputs[first]);
        job.wait();
    }
    return largestCount;
}

void describeBlocking(Target target, const Frames& frames,
                      const std::vector<std::vector<KeyPoint>>& keypoints, DescriptorFormat format,
                      const EnqueueDescription& enqueue, const std::vector<FeatureOutput>& outputs) {
    size_t longest = 0;
    for (const std::vector<KeyPoint>& list : keypoints)
        longest = std::max(longest, list.size());
    const FeatureLayout layout = FeatureBlock::layoutFor(saturate_cast<int>(uint64{longest}), format);
    for (size_t first = 0; first < frames.size();) {
        const size_t length = partLength(layout, frames.size() - first);
        Job job(target);
        const FeatureBlock block{job.scratch(layout.imageStride * length), layout};
        enqueue(frames.slice(first, length), &keypoints[first], block);
        FetchedFeatures fetched(job, block, length, outputs[first]);
        for (size_t i = 0; i < length; ++i, ++first)
            fetched.deliver(i, static_cast<int>(keypoints[first].size()), outputs[first]);
        job.wait();
    }
}

} // namespace cv::gpufeat::impl
