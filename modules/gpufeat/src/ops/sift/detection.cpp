#include "ops/sift/detection.hpp"

#include "ops/sift/kernels.hpp"
#include "ops/sift/memory.hpp"
#include "ops/sift/tuning.hpp"
#include "primitives/features/streamed_features.hpp"
#include "primitives/image/import.hpp"

namespace cv::gpufeat::impl {
namespace {

/// For kernels whose groups take a point at a time.
int groupsForPoints(const Job& job, int count, int mostPerUnit) {
    return groupsFor(std::min(count, mostPerUnit * job.device().computeUnits()), 1);
}

DeviceBytes importMasks(Job& job, const std::vector<Array>& masks, const ScaleSpacePlan& plan) {
    if (masks[0].empty())
        return nullptr;
    const DeviceBytes imported = job.scratch(plan.imageStride * masks.size());
    for (size_t i = 0; i < masks.size(); ++i)
        importMask(job, masks[i], {imported, i * plan.imageStride, plan.image});
    return imported;
}

void detectInBatch(Job& job, const SiftSettings& settings, const ScaleSpaceShape& shape, const Frames& batch,
                   const FeatureBlock& results) {
    const int images = static_cast<int>(batch.size());
    const double markThreshold =
        std::max(std::floor(0.5 * settings.contrastThreshold / settings.layers * 255), 0.0);
    const ScaleSpaces spaces(job, shape, batch.images, settings.inputRange,
                             sizeof(SiftTally) / sizeof(unsigned), static_cast<float>(markThreshold));
    const DeviceBytes masks = importMasks(job, batch.masks, *spaces.plan);
    const DevicePointer<const Octave> octaves = spaces.plan->octaveTable;
    SiftParams params = siftParams(settings, spaces, results.layout);
    params.markThreshold = static_cast<float>(markThreshold);
    params.hasMask = static_cast<bool>(masks);
    params.listCapacity = listCapacityFor(shape, results.layout.capacity);
    const size_t slots = size_t{1} * params.listCapacity * images;
    const auto extrema = job.scratch<Extremum>(slots);
    const auto oriented = job.scratch<KeypointRow>(slots);
    const auto settled = spaces.settled.as<uint>(); // two marks to a word
    const int usualCount = params.listCapacity / tuning::slotsPerUsualKeypoint;
    const Grid listGrid{groupsFor(usualCount, LIST_THREADS), images};

    job.launch(kernel::refineExtrema, {spaces.plan->chunkCount, images}, spaces.levels, masks, octaves,
               spaces.marks.as<uint>(), settled, spaces.counters, extrema, params);
    if (settings.upright)
        job.launch(kernel::listUprightExtrema, listGrid, octaves, spaces.counters, extrema, oriented, params);
    else
        job.launch(kernel::orientExtrema,
                   {groupsForPoints(job, usualCount, tuning::orientingGroupsPerUnit), images}, spaces.levels,
                   octaves, spaces.counters, extrema, oriented, params);
    job.launch(kernel::relistDenseKeypoints,
               {divUp(tuning::denseGroupsPerUnit * job.device().computeUnits(), images), images},
               spaces.levels, masks, octaves, settled, spaces.counters, oriented, params);
    for (params.digit = 0; params.limit > 0 && params.digit <= LIMIT_DIGITS; ++params.digit)
        job.launch(kernel::tallyKeypoints, listGrid, spaces.counters, oriented, params);
    const auto banded = extrema.as<BandEntry>(); // which are no longer needed
    keepStrongest(job, results, images, params.listCapacity, [&](const FeatureBlock& list) {
        SiftParams placing = params;
        placing.features = list.layout;
        job.launch(kernel::bandKeypoints, listGrid, spaces.counters, oriented, banded, list.buffer, placing);
        job.launch(kernel::placeKeypoints, listGrid, spaces.counters, oriented, banded, list.buffer, placing);
    });
    describeKeypoints(job, spaces, results, params, usualCount, images);
}

} // namespace

SiftParams siftParams(const SiftSettings& settings, const ScaleSpaces& spaces, const FeatureLayout& results) {
    const ScaleSpacePlan& plan = *spaces.plan;
    SiftParams params{};
    params.features = results;
    params.maskStride = plan.imageStride;
    params.maskPitch = plan.image.pitch;
    params.spaceStride = plan.spaceStride;
    params.markStride = plan.markStride;
    params.counterStride = spaces.counterStride;
    params.firstOctave = plan.key.firstOctave;
    params.octaveCount = plan.key.octaveCount;
    params.chunkCount = plan.chunkCount;
    params.layers = settings.layers;
    params.sigma = static_cast<float>(settings.sigma);
    params.contrastThreshold = static_cast<float>(settings.contrastThreshold);
    params.edgeThreshold = static_cast<float>(settings.edgeThreshold);
    params.bandsPerPixel = float{LIST_BANDS} / static_cast<float>(plan.image.width);
    params.limit = std::max(settings.maxFeatures, 0);
    params.limitsFirst = settings.maxFeatures > 0 && !settings.limitInsideMask;
    params.limitsBySize = settings.limitKind == gpufeat::SIFT::KEEP_COARSEST;
    params.maxOrientations = settings.maxOrientations;
    params.isUpright = settings.upright;
    params.rootDescriptors = settings.rootSift;
    return params;
}

void describeKeypoints(Job& job, const ScaleSpaces& spaces, const FeatureBlock& results, SiftParams params,
                       int usualCount, int imageCount) {
    if (params.features.descriptorBytes == 0)
        return;
    const int groups =
        groupsForPoints(job, std::min(usualCount, params.features.capacity), tuning::describingGroupsPerUnit);
    const auto tickets = job.zeroedScratch<uint>(imageCount);
    const auto describe = [&](DeviceBytes target, int share, int shareCount) {
        params.share = share;
        params.shareCount = shareCount;
        params.copiesList = results.stream && share == 0;
        job.launch(kernel::describeKeypoints, {groups, imageCount}, spaces.levels, spaces.plan->octaveTable,
                   results.buffer, target, tickets, params);
    };
    if (results.stream)
        results.stream->fill(describe);
    else
        describe(results.buffer, 0, 1);
}

void enqueueSift(Target target, const SiftSettings& settings, const Frames& frames,
                 const FeatureBlock& results) {
    const Batching batching{
        [&](const Array& image) { return workingBytesFor(settings.shapeFor(image.size())); }};
    forEachBatch(target, frames, results, batching, [&](Job& job, const Frames& batch, size_t first) {
        const ScaleSpaceShape shape = settings.shapeFor(batch.images[0].size());
        if (shape.octaveCount > 0) {
            enqueueIfItFits(job.device(), shape,
                            [&] { detectInBatch(job, settings, shape, batch, results.from(first)); });
            return;
        }
        for (size_t i = 0; i < batch.size(); ++i)
            results.from(first + i).uploadCount(job, 0);
    });
}

} // namespace cv::gpufeat::impl
