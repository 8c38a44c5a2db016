#include "primitives/features/batches.hpp"

namespace cv::gpufeat::impl {
namespace {

// Enough to fill any device, while bounding a batch's working memory.
constexpr double maxBatchImages = 256;
constexpr double maxBatchBytes = 800e6;

size_t batchLength(const Frames& frames, size_t first, const Batching& batching) {
    const Array& image = frames.images[first];
    const auto longest =
        static_cast<size_t>(std::min(maxBatchImages, maxBatchBytes / batching.workingBytes(image)));
    const auto matches = [&](size_t other) {
        return frames.images[other].size() == image.size() &&
               batching.margins(frames.images[other]) == batching.margins(image) &&
               frames.masks[other].empty() == frames.masks[first].empty();
    };
    size_t length = 1;
    while (length < longest && first + length < frames.size() && matches(first + length))
        ++length;
    return length;
}

} // namespace

void forEachBatch(Target target, const Frames& frames, const FeatureBlock& results, const Batching& batching,
                  const std::function<void(Job&, const Frames&, size_t)>& enqueue) {
    for (size_t first = 0; first < frames.size();) {
        const bool isEmpty = frames.images[first].empty();
        const Frames batch = frames.slice(first, isEmpty ? 1 : batchLength(frames, first, batching));
        runJob(target, [&](Job& job) {
            if (isEmpty)
                results.from(first).uploadCount(job, 0);
            else
                enqueue(job, batch, first);
        });
        first += batch.size();
    }
}

} // namespace cv::gpufeat::impl
