#include "ops/fast/pipeline.hpp"

#include "ops/fast/kernels.hpp"
#include "ops/fast/tuning.hpp"
#include "primitives/features/batches.hpp"
#include "primitives/image/import.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr int maxSide = 1 << 22;
constexpr double maxPixels = 1.8e9;

SegmentLayout segmentsFor(Size size) {
    // An image too small for any corner still has a tile, which counts none.
    const int across = divUp(std::max(size.width - FAST_MARGIN - 1, 1), CORNER_TILE_WIDTH);
    const int tileCount = across * divUp(std::max(size.height - 2 * FAST_MARGIN, 1), CORNER_TILE_HEIGHT);
    SegmentLayout layout{};
    layout.tilesAcross = across;
    layout.segmentCount = tileCount * CORNER_TILE_HEIGHT;
    layout.segmentCounts = tileCount * sizeof(int);
    layout.corners = alignSize(layout.segmentCounts + layout.segmentCount * sizeof(int), SEGMENT_SLOTS);
    layout.imageStride = layout.corners + layout.segmentCount * sizeof(SegmentCorner) * SEGMENT_SLOTS;
    return layout;
}

void enqueueBatch(Job& job, const FastSettings& settings, const Frames& batch, const FeatureBlock& results) {
    const int imageCount = static_cast<int>(batch.size());
    const bool hasMask = !batch.masks[0].empty();
    const GrayBatch images = importBatch(job, batch.images, settings.inputRange);
    const GrayBatch masks = hasMask ? importBatch(job, batch.masks, {}) : GrayBatch();
    const SegmentLayout layout = segmentsFor(batch.images[0].size());
    const DeviceBytes segments = job.scratch(layout.imageStride * imageCount);

    constexpr std::array byType{kernel::fillSegments8, kernel::fillSegments12, kernel::fillSegments16};
    job.launch(
        byType[settings.type], {layout.segmentCount / CORNER_TILE_HEIGHT, imageCount}, images.buffer,
        masks.buffer, segments,
        SegmentParams{layout, images.layout, masks.layout, hasMask, settings.threshold, settings.suppresses});

    const int segmentsPerGroup =
        divUp(layout.segmentCount, tuning::maxJoiningGroups * CORNER_THREADS) * CORNER_THREADS;
    const int runs = divUp(layout.segmentCount, segmentsPerGroup);
    const int shares =
        std::clamp(tuning::joiningGroupsPerUnit * job.device().computeUnits() / runs / imageCount, 1,
                   tuning::maxJoiningShares);
    keepStrongest(job, results, imageCount, mostFastCorners(settings, batch.images[0].size()),
                  [&](const FeatureBlock& list) {
                      job.launch(kernel::joinSegments, {runs, imageCount, shares}, segments, list.buffer,
                                 JoinParams{layout, list.layout, segmentsPerGroup, shares});
                  });
}

} // namespace

void checkFastLimits(Size size) {
    GPUFEAT_REQUIRE(std::max(size.width, size.height) <= maxSide && Size2d(size).area() <= maxPixels,
                    "image is %dx%d; the limits are %.3g pixels and a side of %d", size.width, size.height,
                    maxPixels, maxSide);
}

int mostFastCorners(const FastSettings& settings, Size size) {
    // After suppression no two corners touch.
    const int spacing = settings.suppresses ? 2 : 1;
    return divUp(std::max(size.width - 2 * FAST_MARGIN, 1), spacing) *
           divUp(std::max(size.height - 2 * FAST_MARGIN, 1), spacing);
}

void enqueueFast(Target target, const FastSettings& settings, const Frames& frames,
                 const FeatureBlock& results) {
    const Batching batching{[](const Array& image) {
        return Size2d(image.size()).area() + static_cast<double>(segmentsFor(image.size()).imageStride);
    }};
    forEachBatch(target, frames, results, batching, [&](Job& job, const Frames& batch, size_t first) {
        enqueueBatch(job, settings, batch, results.from(first));
    });
}

} // namespace cv::gpufeat::impl
