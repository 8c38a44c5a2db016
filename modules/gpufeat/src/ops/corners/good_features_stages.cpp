#include "ops/corners/good_features_stages.hpp"

#include "ops/corners/kernels.hpp"
#include "ops/corners/tuning.hpp"
#include "primitives/features/batches.hpp"

namespace cv::gpufeat::impl {
namespace {

/// Stock compares a squared distance in float with the square of minDistance in double.
float conflictSquareOf(double minDistance) {
    const double square = std::min(minDistance * minDistance, 1e30);
    const auto rounded = static_cast<float>(square);
    return rounded < square ? std::nextafter(rounded, INFINITY) : rounded;
}

/// The largest whole offset, up to `limit`, that is a conflict along one axis or along both at once.
int largestConflict(float conflictSquare, int axes, int limit) {
    int offset = static_cast<int>(std::min<double>(std::sqrt(double{conflictSquare} / axes) + 1, limit));
    const auto conflicts = [&](float apart) {
        return apart * apart * static_cast<float>(axes) < conflictSquare;
    };
    while (offset > 0 && !conflicts(static_cast<float>(offset)))
        --offset;
    return offset;
}

PeakParams paramsFor(const GoodFeaturesSettings& settings, Size size) {
    PeakParams p{};
    p.width = size.width;
    p.height = size.height;
    p.pitch = divUp(size.width, 4) * 4;
    while (1 << p.rowShift < size.width)
        ++p.rowShift;
    p.listWords = size.area();
    const double quality = std::min(settings.qualityLevel, 1.0);
    p.quality[0] = static_cast<float>(quality);
    p.quality[1] = static_cast<float>(quality - p.quality[0]);
    p.maxCorners = settings.maxCorners > 0 ? settings.maxCorners : INT_MAX;

    const int longerSide = std::max(size.width, size.height);
    p.conflictSquare = conflictSquareOf(settings.minDistance);
    p.reach = largestConflict(p.conflictSquare, 1, longerSide);
    p.cellSide = largestConflict(p.conflictSquare, 2, longerSide) + 1;
    p.cellsAcross = divUp(size.width, p.cellSide);
    p.cellCount = p.reach > 0 ? p.cellsAcross * divUp(size.height, p.cellSide) : 0;

    const auto reserve = [&](size_t bytes) {
        return std::exchange(p.imageStride, p.imageStride + alignSize(bytes, 128));
    };
    reserve(sizeof(PeakTally));
    p.responses = reserve(sizeof(float) * p.pitch * p.height);
    for (Offset& list : p.lists)
        list = reserve(sizeof(uint) * p.listWords);
    p.cells = reserve(CELL_PLANES * sizeof(uint) * p.cellCount);
    p.coveredWords =
        p.reach > 0 ? static_cast<int>(divUp(static_cast<size_t>(p.height) << p.rowShift, 32)) : 0;
    p.covered = reserve(sizeof(uint) * p.coveredWords);
    return p;
}

/// The launches for a batch of images of one size.
class GoodFeaturesStages {
public:
    GoodFeaturesStages(Job& job, const GoodFeaturesSettings& settings, const Frames& batch)
        : job_(job), settings_(settings), p_(paramsFor(settings, batch.images[0].size())),
          imageCount_(static_cast<int>(batch.size())), work_(job.scratch(p_.imageStride * imageCount_)) {}

    void listPeaks(size_t index, const Array& image, const Array& callersMask, const PointList& existing) {
        const Offset start = index * p_.imageStride;
        enqueueResponse(job_, image, settings_.inputRange, settings_.response(),
                        {{work_, start + p_.responses, p_.pitch * sizeof(float)}});
        const Grid tiles{divUp(p_.width, PEAK_TILE_WIDTH) * divUp(p_.height, PEAK_TILE_HEIGHT)};
        DeviceRows mask = callersMask.bind(job_);
        if (existing.count() > 0) {
            const DeviceRows points = existing.bind(job_);
            job_.launch(kernel::maskNearPoints, tiles, work_, p_, mask.buffer, mask.layout(), points.buffer,
                        points.layout(), existing.count());
            mask = {work_, p_.lists[1], static_cast<size_t>(p_.pitch)};
        }
        job_.launch(kernel::findStrongestResponse, {STRONGEST_GROUPS}, work_, start, mask.buffer,
                    mask.layout(), p_);
        job_.launch(kernel::listPeaks, tiles, work_, start, mask.buffer, mask.layout(), p_);
    }

    void sortPeaks() {
        job_.launch(kernel::sortPeakRuns, threadForEachPeak(), work_, p_);
        list_ = 1;
        // Only the device knows the count, so there are merges enough for a peak at every pixel.
        for (int length = PEAK_RUN, isLast = 0; !isLast; length *= isLast ? 1 : PEAK_MERGE) {
            isLast = p_.listWords / length < std::min<int>(tuning::mostRunsInLastMerge, MOST_MERGED_RUNS);
            job_.launch(kernel::mergePeakRuns, threadForEachPeak(), work_, p_, list_, length, isLast);
            list_ = 1 - list_;
        }
    }

    void choosePeaks() {
        if (p_.cellCount == 0)
            return;
        int step = 0;
        for (int round = 0; round < tuning::parallelRounds; ++round) {
            job_.launch(kernel::challengeLeaders, threadForEachPeak(), work_, p_, list_, step++);
            job_.launch(kernel::dropBeatenPeaks, threadForEachPeak(), work_, p_, list_, step++);
        }
        job_.launch(kernel::finishChoice, {1, imageCount_}, work_, p_, list_, step + 1);
        list_ = 1 - list_;
    }

    void write(const FeatureBlock& results) {
        job_.launch(kernel::writePeaks, {groupsFor(results.layout.capacity, PEAK_THREADS), imageCount_},
                    work_, p_, list_, static_cast<float>(settings_.blockSize), results.buffer,
                    results.layout);
    }

private:
    Grid threadForEachPeak() const {
        return {groupsFor(p_.listWords / tuning::pixelsForEachPeak, PEAK_THREADS), imageCount_};
    }

    Job& job_;
    const GoodFeaturesSettings& settings_;
    PeakParams p_;
    int imageCount_;
    DeviceBytes work_;
    int list_ = 0; // the one that holds the peaks now
};

} // namespace

void enqueueGoodFeatures(Target target, const GoodFeaturesSettings& settings, const Frames& frames,
                         const std::vector<PointList>& existing, const FeatureBlock& results) {
    const Batching batching{[&](const Array& image) {
        return static_cast<double>(paramsFor(settings, image.size()).imageStride);
    }};
    forEachBatch(target, frames, results, batching, [&](Job& job, const Frames& batch, size_t first) {
        GoodFeaturesStages stages(job, settings, batch);
        for (size_t i = 0; i < batch.size(); ++i)
            stages.listPeaks(i, batch.images[i], batch.masks[i],
                             first + i < existing.size() ? existing[first + i] : PointList());
        stages.sortPeaks();
        stages.choosePeaks();
        stages.write(results.from(first));
    });
}

double usualCornerCount(const GoodFeaturesSettings& settings, Size size) {
    if (settings.maxCorners > 0)
        return settings.maxCorners;
    constexpr double pixelsForEachPeakOfNoise = 12;
    // Even an image that is narrower than the spacing has a row of corners.
    const double spacing = std::max(settings.minDistance, std::sqrt(pixelsForEachPeakOfNoise));
    return (size.width / spacing + 1) * (size.height / spacing + 1);
}

} // namespace cv::gpufeat::impl
