#include "features/fetched_features.hpp"

#include "runtime/gpumat.hpp"
#include "runtime/pinned_access.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr size_t largestFetchedWhole = size_t{1} << 20;

void toKeyPoints(const Result& fetchedRows, std::vector<KeyPoint>& keypoints) {
    const auto* rows = reinterpret_cast<const KeypointRow*>(fetchedRows.onHost);
    keypoints.resize(fetchedRows.size.height);
    drainPinned(fetchedRows.onHost, fetchedRows.size.height, sizeof(KeypointRow), [&](const Range& part) {
        std::transform(rows + part.start, rows + part.end, keypoints.begin() + part.start,
                       [](const KeypointRow& row) {
                           return KeyPoint(row.x, row.y, row.size, row.angle, row.response,
                                           static_cast<int>(row.octave));
                       });
    });
}

/// Some columns of the fetched keypoints, as the channels of one column.
void writeColumns(Job& job, const Result& rows, Range columns, OutputArray output) {
    if (!output.needed())
        return;
    if (rows.size.empty()) {
        releaseOutput(output);
        return;
    }
    Result part{{1, rows.size.height}, CV_32FC(columns.size()), rows.onDevice};
    part.onDevice.offset += columns.start * sizeof(float);
    Mat packed;
    Mat(rows.size, rows.type, const_cast<uchar*>(rows.onHost)).colRange(columns).copyTo(packed);
    part.onHost = packed.data;
    if (output.isGpuMat() || output.isUMat())
        writeOutput(job, part, output);
    else
        packed.reshape(columns.size()).convertTo(output, output.fixedType() ? output.type() : part.type);
}

} // namespace

FetchedFeatures::FetchedFeatures(Job& job, const FeatureBlock& block, size_t imageCount,
                                 const FeatureOutput& firstOutput, int likelyCount)
    : job_(job), block_(block), imageCount_(imageCount) {
    const FeatureLayout& layout = block.layout;
    size_t bytesEach = layout.imageStride;
    if (likelyCount > 0 && imageCount == 1 && layout.descriptorBytes == 0)
        bytesEach = std::min<size_t>(bytesEach,
                                     layout.keypoints + defaultCapacity(likelyCount) * sizeof(KeypointRow));
    if (bytesEach <= largestFetchedWhole &&
        (firstOutput.needsRowsOnHost() || firstOutput.descriptors.isMat())) {
        start_ = fetch(layout.firstImage, bytesEach * imageCount);
        startBytes_ = bytesEach * imageCount;
    }
}

const uchar* FetchedFeatures::fetch(size_t offset, size_t bytes) {
    if (const size_t skipped = offset - block_.layout.firstImage; skipped + bytes <= startBytes_)
        return start_ + skipped;
    downloading_ = true;
    return job_.download(block_.buffer, offset, bytes);
}

Result FetchedFeatures::fetch(Result part) {
    if (!part.size.empty())
        part.onHost = fetch(part.onDevice.offset, part.onDevice.step * part.size.height);
    return part;
}

void FetchedFeatures::wait() {
    if (downloading_)
        job_.wait();
    downloading_ = false;
}

std::vector<ListSummary> FetchedFeatures::summaries() {
    std::vector<const uchar*> fetched(imageCount_);
    for (size_t i = 0; i < imageCount_; ++i)
        fetched[i] = fetch(block_.from(i).layout.firstImage, sizeof(ListSummary));
    wait();
    std::vector<ListSummary> all(imageCount_);
    std::transform(fetched.begin(), fetched.end(), all.begin(),
                   [](const uchar* bytes) { return *reinterpret_cast<const ListSummary*>(bytes); });
    return all;
}

void FetchedFeatures::deliver(size_t image, int count, const FeatureOutput& output) {
    Result rows = block_.from(image).keypoints(count);
    Result descriptors = block_.from(image).descriptors(count);
    if (output.needsRowsOnHost())
        rows = fetch(rows);
    // The keypoints are unpacked while the descriptors travel.
    const std::shared_ptr<Fence> rowsFetched = downloading_ ? job_.mark() : nullptr;
    if (output.descriptors.isMat())
        descriptors = fetch(descriptors);
    if (rowsFetched)
        rowsFetched->wait();
    if (output.keypoints)
        toKeyPoints(rows, *output.keypoints);
    writeOutput(job_, rows, output.keypointRows);
    writeColumns(job_, rows, {KEYPOINT_X, KEYPOINT_Y + 1}, output.positions);
    writeColumns(job_, rows, {KEYPOINT_RESPONSE, KEYPOINT_RESPONSE + 1}, output.responses);
    wait();
    if (output.widensDescriptors)
        convertToMat(job_, descriptors, CV_32F, output.descriptors);
    else
        writeOutput(job_, descriptors, output.descriptors);
}

} // namespace cv::gpufeat::impl
