#include "primitives/features/feature_block.hpp"

#include "primitives/features/kernels.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

static_assert(int{STATUS_COMPLETE} == FEATURES_COMPLETE && int{STATUS_OVERFLOW} == FEATURES_OVERFLOW);
static_assert(sizeof(KeypointRow) == KEYPOINT_COLUMNS * sizeof(float));

constexpr int partAlignment = 32;

Result partOf(const FeatureBlock& block, size_t offset, Size size, int type) {
    const size_t step = rowBytesOf(size, type);
    return {size, type, {block.buffer, block.layout.firstImage + offset, step}};
}

} // namespace

FeatureLayout FeatureBlock::layoutFor(int capacity, DescriptorFormat descriptors) {
    FeatureLayout layout{};
    layout.capacity = capacity;
    layout.descriptorBytes = descriptors.length * CV_ELEM_SIZE(descriptors.depth);
    layout.descriptorDepth = descriptors.depth;
    layout.keypoints = partAlignment;
    layout.descriptors = alignSize(layout.keypoints + capacity * sizeof(KeypointRow), partAlignment);
    layout.imageStride =
        alignSize(layout.descriptors + size_t{1} * capacity * layout.descriptorBytes, partAlignment);
    return layout;
}

DescriptorFormat FeatureBlock::formatOf(const FeatureLayout& layout) {
    return {layout.descriptorBytes / CV_ELEM_SIZE(layout.descriptorDepth), layout.descriptorDepth};
}

FeatureBlock FeatureBlock::from(size_t image) const {
    FeatureBlock rest = *this;
    rest.layout.firstImage += image * layout.imageStride;
    return rest;
}

void FeatureBlock::uploadCount(Job& job, int count) const {
    job.upload(buffer, layout.firstImage,
               std::vector<ListSummary>{{count, STATUS_COMPLETE, count, layout.capacity}});
}

Result FeatureBlock::keypoints(int count) const {
    return partOf(*this, layout.keypoints, {KEYPOINT_COLUMNS, count}, CV_32F);
}

Result FeatureBlock::descriptors(int count) const {
    return partOf(*this, layout.descriptors, {formatOf(layout).length, count}, layout.descriptorDepth);
}

FeatureBlock uploadFeatures(Job& job, const std::vector<KeyPoint>& keypoints, const Array& descriptors,
                            const char* name) {
    const int count = descriptors.empty() ? 0 : descriptors.size().height;
    GPUFEAT_REQUIRE(keypoints.size() == static_cast<size_t>(count),
                    "%s has %d rows; it must have one for each of the %zu keypoints", name, count,
                    keypoints.size());
    const FeatureLayout layout =
        FeatureBlock::layoutFor(count, {descriptors.size().width, CV_MAT_DEPTH(descriptors.type())});
    const FeatureBlock block{job.scratch(layout.imageStride), layout};
    std::vector<KeypointRow> rows(count);
    std::transform(keypoints.begin(), keypoints.end(), rows.begin(), [](const KeyPoint& point) {
        return KeypointRow{point.pt.x,  point.pt.y,     point.size,
                           point.angle, point.response, static_cast<float>(point.octave)};
    });
    block.uploadCount(job, count);
    job.upload(block.buffer, layout.keypoints, rows);
    if (count > 0)
        job.copy(block.descriptors(count).onDevice, descriptors.bind(job), layout.descriptorBytes, count);
    return block;
}

void keepStrongest(Job& job, const FeatureBlock& results, int imageCount, int most,
                   const std::function<void(const FeatureBlock&)>& write) {
    if (results.isRetried || most <= results.layout.capacity) {
        write(results);
        return;
    }
    const FeatureLayout layout = FeatureBlock::layoutFor(most, {});
    const FeatureBlock all{job.scratch(layout.imageStride * imageCount), layout};
    write(all);
    // After an overflow each group reads the whole list, so more than one for each compute unit only adds
    // work.
    const int groups = std::min(groupsFor(results.layout.capacity, 512), job.device().computeUnits());
    job.launch(kernel::keepStrongest, {groups, imageCount}, all.buffer, all.layout, results.buffer,
               results.layout);
}

int defaultCapacity(double usualCount) { return static_cast<int>(std::min(usualCount * 1.25 + 256, 2e9)); }

} // namespace cv::gpufeat::impl
