#include "ops/orb/stages.hpp"

#include "ops/orb/kernels.hpp"
#include "ops/orb/stock_sines.hpp"
#include "ops/orb/tuning.hpp"
#include "primitives/image/import.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

int lowestThreshold(const OrbSettings& settings) {
    const int lowest = settings.spreads ? std::min(settings.fastThreshold, settings.lowFastThreshold)
                                        : settings.fastThreshold;
    // A corner of score 0 beats no neighbour, so threshold 0 keeps what 1 does.
    return std::max(lowest, 1);
}

std::shared_ptr<const OrbPlan> planFor(Job& job, const OrbSettings& settings, const Array& image) {
    return job.plan<OrbPlan>({pyramidShapeOf(image, settings), settings.maxFeatures, settings.edgeThreshold,
                              settings.patchSize, settings.pointsCompared,
                              settings.scoreType == cv::ORB::HARRIS_SCORE});
}

} // namespace

PyramidShape pyramidShapeOf(const Array& image, const OrbSettings& settings) {
    // Stock ORB's border, which it fills from a grey view's parent. Colour is copied before that.
    const int patchReach =
        std::max(cvCeil(settings.patchSize / 2 * std::sqrt(2.0)), 4); // NOLINT(*-integer-division)
    const bool readsBorder = settings.edgeThreshold < patchReach + 3 && CV_MAT_CN(image.type()) == 1;
    const int border = readsBorder ? std::max(settings.edgeThreshold, patchReach) + 1 : 0;
    return {image.size(), image.parentMargins(border), settings.scaleFactor, settings.levelCount,
            settings.firstLevel};
}

OrbStages::OrbStages(Job& job, const OrbSettings& settings, Frames frames)
    : job_(job), settings_(settings), frames_(std::move(frames)),
      imageCount_(static_cast<int>(frames_.size())), plan_(planFor(job, settings, frames_.images[0])),
      spread_(settings.spreads ? job.plan<SpreadPlan>(plan_->key) : nullptr),
      params_{plan_->pyramid->imageStride, plan_->slotStride,         static_cast<int>(plan_->levels.size()),
              lowestThreshold(settings),   !frames_.masks[0].empty(), plan_->key.useHarris} {}

int OrbStages::groupsAtMost(int wanted, int lists) const {
    return std::min(wanted, divUp(tuning::mostGroupsPerUnit * job_.device().computeUnits(), lists));
}

void OrbStages::buildPyramids() {
    const PyramidPlan& pyramid = *plan_->pyramid;
    buffers_.pyramids = scratchFor<uchar>(pyramid.imageStride);
    const size_t counterWords = tallyWords() + (spread_ ? spread_->boxCount : 0);
    buffers_.tallies = scratchFor<uint>(counterWords).as<CornerTally>();
    if (params_.hasMask)
        buffers_.masks = scratchFor<uchar>(pyramid.imageStride);
    const Counters tallies{buffers_.tallies.as<uint>(), static_cast<int>(counterWords) * imageCount_};
    for (int i = 0; i < imageCount_; ++i) {
        const size_t offset = i * pyramid.imageStride;
        importImage(job_, frames_.images[i], settings_.inputRange, {buffers_.pyramids, offset, pyramid.base},
                    i == 0 ? tallies : Counters());
        if (params_.hasMask)
            importMask(job_, frames_.masks[i], {buffers_.masks, offset, pyramid.base});
    }
    pyramid.build(job_, buffers_.pyramids, imageCount_, false);
    if (params_.hasMask)
        pyramid.build(job_, buffers_.masks, imageCount_, true);
}

void OrbStages::findCorners() {
    buffers_.positions = scratchFor<unsigned>(params_.slotStride);
    buffers_.scores = scratchFor<uchar>(params_.slotStride);
    job_.launch(kernel::findCorners, {plan_->tileCount, imageCount_}, buffers_.pyramids, buffers_.masks,
                plan_->levelTable, plan_->tiles, buffers_.tallies, buffers_.positions, buffers_.scores,
                params_);
}

void OrbStages::shortlistCorners() {
    buffers_.shortlists = scratchFor<RankedCorner>(params_.slotStride);
    if (spread_)
        return shortlistSpread();
    const int groups = groupsFor(plan_->mostSlots / tuning::slotsPerUsualCorner, SHORTLIST_CHUNK);
    job_.launch(kernel::shortlistCorners, {groups, params_.levelCount, imageCount_}, buffers_.pyramids,
                plan_->levelTable, buffers_.tallies, buffers_.positions, buffers_.scores, buffers_.shortlists,
                params_);
}

void OrbStages::shortlistSpread() {
    const SpreadParams params{params_, tallyWords() * imageCount_, static_cast<Offset>(spread_->boxCount),
                              settings_.fastThreshold};
    const Grid grid{groupsFor(plan_->mostSlots / tuning::slotsPerUsualWeakCorner, CORNER_THREADS),
                    params_.levelCount, imageCount_};
    for (const auto& pass : {kernel::markStrongCells, kernel::claimBoxes})
        job_.launch(pass, grid, plan_->levelTable, spread_->levelTable, buffers_.tallies, buffers_.positions,
                    buffers_.scores, params);
    job_.launch(kernel::shortlistSpread, grid, buffers_.pyramids, plan_->levelTable, spread_->levelTable,
                buffers_.tallies, buffers_.positions, buffers_.scores, buffers_.shortlists, params);
}

void OrbStages::selectCorners() {
    job_.launch(kernel::selectCorners, {params_.levelCount, imageCount_}, plan_->levelTable, buffers_.tallies,
                buffers_.shortlists, buffers_.positions, params_);
}

void OrbStages::orientCorners(const FeatureBlock& results) {
    if (!results.isRetried)
        job_.launch(kernel::dropWeakestCorners, {params_.levelCount, imageCount_}, plan_->levelTable,
                    buffers_.tallies, buffers_.shortlists, buffers_.positions, params_,
                    results.layout.capacity);
    buffers_.patches = scratchFor<Patch>(results.layout.capacity);
    buffers_.patchCounts = scratchFor<int>(1);
    // A capacity beyond the quotas is there for ties.
    const int expected =
        std::min(std::max(plan_->largestQuota, results.layout.capacity / tuning::capacityPerUsualCorner),
                 plan_->mostSlots);
    job_.launch(kernel::orientCorners,
                {groupsAtMost(groupsFor(expected, ORIENT_SUBGROUPS), params_.levelCount * imageCount_),
                 params_.levelCount, imageCount_},
                buffers_.pyramids, plan_->levelTable, plan_->disc, buffers_.tallies, buffers_.shortlists,
                buffers_.positions, results.buffer, buffers_.patches, buffers_.patchCounts,
                OrientParams{params_, results.layout, settings_.patchSize / 2, plan_->discWords,
                             stockUsesDoubleSines()});
}

void OrbStages::supplyPatches(const std::vector<std::vector<Patch>>& lists, int capacity) {
    buffers_.patches = scratchFor<Patch>(capacity);
    std::vector<int> counts;
    for (const std::vector<Patch>& list : lists) {
        job_.upload(buffers_.patches.as<uchar>(), counts.size() * capacity * sizeof(Patch), list);
        counts.push_back(static_cast<int>(list.size()));
    }
    buffers_.patchCounts = job_.upload(counts);
}

void OrbStages::describePatches(const FeatureBlock& results) {
    static const Vec<float, 7> blur = getGaussianKernel(7, 2, CV_32F);
    const DescribeParams params{params_.pyramidStride, results.layout,
                                plan_->patternRadius,  settings_.pointsCompared,
                                settings_.blur,        {blur[3], blur[4], blur[5], blur[6]}};
    job_.launch(kernel::describePatches,
                {groupsAtMost(groupsFor(results.layout.capacity, 1), imageCount_), imageCount_},
                buffers_.pyramids, plan_->levelTable, plan_->pattern, buffers_.patches, buffers_.patchCounts,
                results.buffer, params);
}

} // namespace cv::gpufeat::impl
