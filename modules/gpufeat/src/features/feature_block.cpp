#include "features/feature_block.hpp"

#include <cstring>

namespace cv::gpufeat::impl {
namespace {

static_assert(int{STATUS_COMPLETE} == FEATURES_COMPLETE && int{STATUS_OVERFLOW} == FEATURES_OVERFLOW);
static_assert(sizeof(KeypointRow) == KEYPOINT_COLUMNS * sizeof(float));

constexpr int partAlignment = 32;

Result partOf(const FeatureBlock& block, size_t offset, Size size, int type, const uchar* fetched) {
    const size_t step = size_t{1} * size.width * CV_ELEM_SIZE(type);
    return {size,
            type,
            {block.buffer, block.layout.firstImage + offset, step},
            fetched ? fetched + offset : nullptr};
}

} // namespace

FeatureLayout FeatureBlock::layoutFor(int capacity, DescriptorFormat descriptors, bool hasKeypoints) {
    FeatureLayout layout{};
    layout.capacity = capacity;
    layout.descriptorBytes = descriptors.length * CV_ELEM_SIZE(descriptors.depth);
    layout.descriptorDepth = descriptors.depth;
    layout.keypoints = partAlignment;
    layout.descriptors =
        alignSize(layout.keypoints + (hasKeypoints ? capacity * sizeof(KeypointRow) : 0), partAlignment);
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

Result FeatureBlock::keypoints(int count, const uchar* fetched) const {
    return partOf(*this, layout.keypoints, {KEYPOINT_COLUMNS, count}, CV_32F, fetched);
}

Result FeatureBlock::descriptors(int count, const uchar* fetched) const {
    return partOf(*this, layout.descriptors, {formatOf(layout).length, count}, layout.descriptorDepth,
                  fetched);
}

int defaultCapacity(int64 requested) { return saturate_cast<int>(requested + requested / 4 + 256); }

FeatureSummary summaryOf(const uchar* fetched) {
    FeatureSummary summary{};
    std::memcpy(&summary, fetched, sizeof(summary));
    return summary;
}

void toKeyPoints(const Result& fetchedRows, std::vector<KeyPoint>& keypoints) {
    const auto* rows = reinterpret_cast<const KeypointRow*>(fetchedRows.onHost);
    keypoints.resize(fetchedRows.size.height);
    std::transform(rows, rows + keypoints.size(), keypoints.begin(), [](const KeypointRow& row) {
        return KeyPoint(row.x, row.y, row.size, row.angle, row.response, static_cast<int>(row.octave));
    });
}

} // namespace cv::gpufeat::impl
