#include "ops/geometry/batches.hpp"

#include "ops/geometry/winners.hpp"
#include "ops/matching/device_matches.hpp"
#include "runtime/require.hpp"

#include <cstring>

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(int{KIND_ESSENTIAL} == int{MODEL_ESSENTIAL} && int{VERDICT_WATERMARK} == int{PAIR_WATERMARK} &&
              sizeof(Verdict) % 16 == 0);

// A launch with this many fills any device, and they bound the working memory.
constexpr int mostPairsAtOnce = 1024;
constexpr size_t mostPointsAtOnce = 1 << 22;

} // namespace

size_t resultBytesFor(size_t matches) {
    return sizeof(ListSummary) + sizeof(Verdict) + matches * sizeof(MatchRow);
}

void enqueueBatch(Job& job, int kind, const Effort& effort, Batch batch, DeviceBytes results) {
    std::vector<Range> parts;
    size_t points = 0;
    size_t mostPoints = 0;
    for (int i = 0; i < static_cast<int>(batch.sources.size()); ++i) {
        if (parts.empty() || parts.back().size() == mostPairsAtOnce ||
            points + batch.capacities[i] > mostPointsAtOnce) {
            parts.emplace_back(i, i);
            points = 0;
        }
        ++parts.back().end;
        batch.sources[i].firstPoint = static_cast<int>(points);
        mostPoints = std::max(mostPoints, points += batch.capacities[i]);
    }
    if (parts.empty())
        return;
    PairBuffers& buffers = batch.buffers;
    buffers.layout.cameras = batch.sources.size() * sizeof(PairSource);
    buffers.tables = job.uploadToReadOnce(
        buffers.layout.cameras + batch.cameras.size() * sizeof(Camera), [&](uchar* bytes) {
            std::memcpy(bytes, batch.sources.data(), buffers.layout.cameras);
            std::memcpy(bytes + buffers.layout.cameras, batch.cameras.data(),
                        batch.cameras.size() * sizeof(Camera));
        });
    Estimator estimator(job, kind, effort, std::min(parts.back().end, mostPairsAtOnce), mostPoints);
    for (const Range& part : parts) {
        buffers.layout.sources = part.start * sizeof(PairSource);
        buffers.pairs = part.size();
        estimator.judge(buffers, results);
    }
}

TwoViewGeometry geometryAt(const uchar* result, int kind) {
    const auto& summary = *reinterpret_cast<const ListSummary*>(result);
    const auto& verdict = *reinterpret_cast<const Verdict*>(result + sizeof(ListSummary));
    TwoViewGeometry geometry;
    if (summary.status != STATUS_COMPLETE)
        return geometry;
    geometry.kind = verdict.kind;
    geometry.inliers.create(summary.count, 2, CV_32S);
    const auto* rows = reinterpret_cast<const MatchRow*>(result + resultBytesFor(0));
    for (int i = 0; i < summary.count; ++i)
        *geometry.inliers.ptr<Vec2i>(i) = {rows[i].query, rows[i].train};
    if (verdict.found >> OF_HOMOGRAPHY & 1)
        geometry.H = Mat(scaledByLast(matrixOf(verdict.matrices[OF_HOMOGRAPHY])));
    if (verdict.found >> OF_FUNDAMENTAL & 1)
        geometry.F = Mat(scaledByLast(ofRankTwo(matrixOf(verdict.matrices[OF_FUNDAMENTAL]))));
    if (verdict.found >> OF_ESSENTIAL & 1) {
        const Matx33d rotation = orthonormal(matrixOf(verdict.rotation));
        const Vec3d translation = vectorOf(verdict.translation);
        geometry.R = Mat(rotation);
        geometry.t = Mat(kind == KIND_POSE ? translation : normalize(translation));
        if (kind != KIND_POSE)
            geometry.E = Mat(essentialOf(rotation, translation));
    }
    return geometry;
}

} // namespace impl

using namespace impl;

DeviceGeometry::DeviceGeometry() : state_(makePtr<State>()) {}

int DeviceGeometry::pairCount() const { return state_->layout().listCount; }

TwoViewGeometry DeviceGeometry::download(int pair) const {
    GPUFEAT_REQUIRE(pair >= 0 && pair < pairCount(), "pair is %d, but this DeviceGeometry holds %d pairs",
                    pair, pairCount());
    Job job(state_->readingTarget());
    const size_t stride = state_->layout().listStride;
    const Fetched<uchar> result = job.fetch(state_->buffer(), pair * stride, stride);
    completeCount(*result.at<ListSummary>(0).get(), pair);
    return geometryAt(result.get(), state_->kind);
}

void DeviceGeometry::downloadAll(std::vector<TwoViewGeometry>& geometries) const {
    const int count = pairCount();
    geometries.resize(count);
    if (count == 0)
        return;
    Job job(state_->readingTarget());
    const Mat results = state_->fetchAll(job, resultBytesFor(0), sizeof(MatchRow));
    for (int i = 0; i < count; ++i)
        geometries[i] = geometryAt(results.ptr(i), state_->kind);
}

} // namespace cv::gpufeat
