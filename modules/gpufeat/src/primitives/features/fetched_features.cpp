#include "primitives/features/fetched_features.hpp"

#include "primitives/features/kernels.hpp"
#include "primitives/features/streamed_features.hpp"
#include "runtime/gpumat.hpp"
#include "runtime/pinned_access.hpp"

namespace cv::gpufeat::impl {
namespace {

void toKeyPoints(const Result& fetchedRows, std::vector<KeyPoint>& keypoints) {
    keypoints.resize(fetchedRows.size.height);
    if (keypoints.empty())
        return;
    const auto* rows = reinterpret_cast<const KeypointRow*>(fetchedRows.onHost.get());
    drainPinned(fetchedRows.onHost.get(), fetchedRows.size.height, sizeof(KeypointRow),
                [&](const Range& part) {
                    std::transform(rows + part.start, rows + part.end, keypoints.begin() + part.start,
                                   [](const KeypointRow& row) {
                                       return KeyPoint(row.x, row.y, row.size, row.angle, row.response,
                                                       static_cast<int>(row.octave));
                                   });
                });
}

void copyWords(Job& job, DeviceRows to, DeviceRows from, size_t rowBytes, int rows) {
    const auto rowWords = static_cast<int>(rowBytes / sizeof(int));
    job.launch(kernel::copyWords, {groupsFor(rows, divUp(COPY_ROWS_THREADS, rowWords))}, from.buffer,
               from.layout(), to.buffer, to.layout(), rowWords, rows);
}

/// writeOutput() for many short rows, which a kernel copies faster than a driver.
void writeRows(Job& job, const Result& rows, OutputArray output) {
    const size_t rowBytes = rowBytesOf(rows.size, rows.type);
    if (!rows.size.empty() && (output.isGpuMat() || output.isUMat()))
        if (const std::optional<DeviceRows> to = createOutput(job, rows.size, rows.type, output);
            to &&
            (to->offset | to->step | rows.onDevice.offset | rows.onDevice.step | rowBytes) % sizeof(int) == 0)
            return copyWords(job, *to, rows.onDevice, rowBytes, rows.size.height);
    writeOutput(job, rows, output);
}

/// Some columns of the fetched keypoints, as the channels of one column.
void writeColumns(Job& job, const Result& rows, Range columns, OutputArray output) {
    if (!output.needed())
        return;
    if (rows.size.empty()) {
        releaseOutput(output);
        return;
    }
    const size_t skipped = columns.start * sizeof(float);
    Result part{{1, rows.size.height}, CV_32FC(columns.size()), rows.onDevice, rows.onHost.at(skipped)};
    part.onDevice.offset += skipped;
    if (output.isGpuMat() || output.isUMat())
        writeRows(job, part, output);
    else
        part.header().clone().convertTo(output, output.fixedType() ? output.type() : part.type);
}

} // namespace

FetchedFeatures::FetchedFeatures(Job& job, const FeatureBlock& block, size_t imageCount,
                                 const FeatureOutput& firstOutput, int likelyCount)
    : job_(job), block_(block), imageCount_(imageCount) {
    const FeatureLayout& layout = block.layout;
    if (isStreamed()) {
        start_ = block.stream->start();
        startBytes_ = layout.imageStride;
        return;
    }
    size_t bytesEach = layout.imageStride;
    if (likelyCount > 0 && imageCount == 1 && layout.descriptorBytes == 0)
        bytesEach = std::min<size_t>(bytesEach,
                                     layout.keypoints + defaultCapacity(likelyCount) * sizeof(KeypointRow));
    if (bytesEach <= mostBytesFetchedWhole &&
        (firstOutput.needsRowsOnHost() || firstOutput.descriptors.isMat())) {
        start_ = job.fetch(block.buffer, layout.firstImage, bytesEach * imageCount);
        startBytes_ = bytesEach * imageCount;
    }
}

bool FetchedFeatures::isStreamed() const { return block_.stream && block_.stream->isFilled(); }

Result FetchedFeatures::fetch(Result part) {
    if (const size_t skipped = part.onDevice.offset - block_.layout.firstImage;
        skipped + part.bytes() <= startBytes_)
        part.onHost = start_.at(skipped);
    return part.fetched(job_);
}

std::vector<ListSummary> FetchedFeatures::summaries() {
    if (!start_ && job_.device().writesPinnedMemory()) {
        const DeviceBytes gathered = job_.scratchToFetch(imageCount_ * sizeof(ListSummary));
        copyWords(job_, {gathered, 0, sizeof(ListSummary)},
                  {block_.buffer, block_.layout.firstImage, block_.layout.imageStride}, sizeof(ListSummary),
                  static_cast<int>(imageCount_));
        const ListSummary* all = job_.fetch<ListSummary>(gathered, 0, imageCount_).get();
        return {all, all + imageCount_};
    }
    std::vector<Result> fetched(imageCount_);
    for (size_t i = 0; i < imageCount_; ++i)
        fetched[i] = fetch({{sizeof(ListSummary), 1},
                            CV_8U,
                            {block_.buffer, block_.from(i).layout.firstImage, sizeof(ListSummary)}});
    std::vector<ListSummary> all(imageCount_);
    std::transform(fetched.begin(), fetched.end(), all.begin(),
                   [](const Result& summary) { return *summary.onHost.at<ListSummary>(0).get(); });
    return all;
}

void FetchedFeatures::deliver(size_t image, int count, const FeatureOutput& output) {
    Result rows = block_.from(image).keypoints(count);
    Result descriptors = block_.from(image).descriptors(count);
    if (output.needsRowsOnHost())
        rows = fetch(rows);
    if (output.descriptors.isMat()) {
        if (!start_) // so that the keypoints are unpacked while the descriptors travel
            job_.mark();
        descriptors = fetch(descriptors);
    }
    if (output.keypoints)
        toKeyPoints(rows, *output.keypoints);
    writeRows(job_, rows, output.keypointRows);
    writeColumns(job_, rows, {KEYPOINT_X, KEYPOINT_Y + 1}, output.positions);
    writeColumns(job_, rows, {KEYPOINT_RESPONSE, KEYPOINT_RESPONSE + 1}, output.responses);
    if (isStreamed() && count > 0)
        block_.stream->deliverDescriptors(count, output.widensDescriptors ? CV_32F : descriptors.type,
                                          output.descriptors);
    else if (output.widensDescriptors)
        convertToMat(job_, descriptors, CV_32F, output.descriptors);
    else
        writeRows(job_, descriptors, output.descriptors);
}

} // namespace cv::gpufeat::impl
