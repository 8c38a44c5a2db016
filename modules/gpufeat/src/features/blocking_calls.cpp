#include "features/blocking_calls.hpp"

namespace cv::gpufeat::impl {
namespace {

// A long list is fetched in parts, so that its results need bounded memory.
constexpr size_t maxFetchedBytes = size_t{32} << 20;

/// The results of as many images, out of `remaining`, as one wait is to fetch.
class Fetch {
public:
    Fetch(Target target, const FeatureLayout& layout, size_t remaining)
        : job(target), imageCount(std::clamp<size_t>(maxFetchedBytes / layout.imageStride, 1, remaining)),
          block{job.scratch(layout.imageStride * imageCount), layout} {}

    void wait() {
        bytes_ = job.download(block.buffer, 0, block.layout.imageStride * imageCount);
        job.wait();
    }

    const uchar* bytesOf(size_t image) const { return bytes_ + image * block.layout.imageStride; }

    void deliver(size_t image, int count, const FeatureOutput& output) {
        const Result rows = block.from(image).keypoints(count, bytesOf(image));
        writeOutput(job, block.from(image).descriptors(count, bytesOf(image)), output.descriptors);
        writeOutput(job, rows, output.keypointRows);
        if (output.keypoints)
            toKeyPoints(rows, *output.keypoints);
    }

    Job job;
    size_t imageCount;
    FeatureBlock block;

private:
    const uchar* bytes_ = nullptr;
};

} // namespace

int detectBlocking(Target target, const Frames& frames, FeatureLayout layout, const EnqueueDetection& enqueue,
                   const std::vector<FeatureOutput>& outputs) {
    int largestCount = 0;
    for (size_t first = 0; first < frames.size();) {
        Fetch fetch(target, layout, frames.size() - first);
        enqueue(frames.slice(first, fetch.imageCount), fetch.block);
        fetch.wait();
        for (size_t i = 0; i < fetch.imageCount; ++i)
            largestCount = std::max(largestCount, summaryOf(fetch.bytesOf(i)).count);
        if (largestCount > layout.capacity) {
            layout = FeatureBlock::layoutFor(largestCount, FeatureBlock::formatOf(layout));
            continue;
        }
        for (size_t i = 0; i < fetch.imageCount; ++i)
            fetch.deliver(i, summaryOf(fetch.bytesOf(i)).count, outputs[first + i]);
        fetch.job.wait();
        first += fetch.imageCount;
    }
    return largestCount;
}

void describeBlocking(Target target, const Frames& frames,
                      const std::vector<std::vector<KeyPoint>>& keypoints, DescriptorFormat format,
                      const EnqueueDescription& enqueue, const std::vector<_OutputArray>& descriptors) {
    size_t longest = 0;
    for (const std::vector<KeyPoint>& list : keypoints)
        longest = std::max(longest, list.size());
    const FeatureLayout layout = FeatureBlock::layoutFor(saturate_cast<int>(longest), format, false);
    for (size_t first = 0; first < frames.size();) {
        Fetch fetch(target, layout, frames.size() - first);
        enqueue(frames.slice(first, fetch.imageCount), &keypoints[first], fetch.block);
        fetch.wait();
        for (size_t i = 0; i < fetch.imageCount; ++i, ++first)
            fetch.deliver(i, static_cast<int>(keypoints[first].size()), {nullptr, {}, descriptors[first]});
        fetch.job.wait();
    }
}

} // namespace cv::gpufeat::impl
