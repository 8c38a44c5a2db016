#pragma once

#include "primitives/features/feature_block.hpp"
#include "primitives/features/frames.hpp"

#include <functional>

namespace cv::gpufeat::impl {

/// What a detector needs of an image.
struct Batching {
    std::function<double(const Array&)> workingBytes;
    std::function<Margins(const Array&)> margins = [](const Array&) { return Margins(); };
};

/// Calls `enqueue(job, batch, index of its first frame)` for each run of frames that can share launches: of
/// one size and margins, and all with a mask or all without. Empty images just get an empty result.
void forEachBatch(Target target, const Frames& frames, const FeatureBlock& results, const Batching& batching,
                  const std::function<void(Job&, const Frames&, size_t)>& enqueue);

} // namespace cv::gpufeat::impl
