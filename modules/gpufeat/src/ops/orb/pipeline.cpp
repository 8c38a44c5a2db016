#include "ops/orb/pipeline.hpp"

#include "ops/orb/stock_sines.hpp"
#include "primitives/features/batches.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

Batching batchingFor(const OrbSettings& settings) {
    return {[&](const Array& image) {
                constexpr double bytesPerPixel = 4.25; // its own, and 13 for the corner that four can hold
                return bytesPerPixel * pyramidShapeOf(image, settings).pixels();
            },
            [&](const Array& image) { return pyramidShapeOf(image, settings).margins; }};
}

std::vector<Patch> patchesOf(const std::vector<KeyPoint>& keypoints, const OrbPlan& plan) {
    std::vector<Patch> patches;
    patches.reserve(keypoints.size());
    for (const KeyPoint& keypoint : keypoints) {
        const Point2f centre = keypoint.pt * plan.levels[keypoint.octave].inverseScale;
        patches.push_back(patchAt(keypoint.octave, cvRound(centre.x), cvRound(centre.y), keypoint.angle));
    }
    return patches;
}

} // namespace

void enqueueOrb(Target target, const OrbSettings& settings, const Frames& frames,
                const FeatureBlock& results) {
    forEachBatch(target, frames, results, batchingFor(settings),
                 [&](Job& job, const Frames& batch, size_t first) {
                     const FeatureBlock block = results.from(first);
                     OrbStages stages(job, settings, batch);
                     stages.buildPyramids();
                     stages.findCorners();
                     stages.shortlistCorners();
                     stages.selectCorners();
                     stages.orientCorners(block);
                     if (block.layout.descriptorBytes > 0)
                         stages.describePatches(block);
                 });
}

std::vector<KeyPoint> describableKeypoints(std::vector<KeyPoint> keypoints, const Array& image,
                                           const OrbSettings& settings) {
    // Without a border stock keeps any point, and reads out of bounds for one that is far outside.
    const Rect2f nearImage(Point2f(-1, -1), Point2f(Point(image.size())) + Point2f(1, 1));
    const auto isSenseless = [&](const KeyPoint& keypoint) {
        return image.empty() || !nearImage.contains(keypoint.pt) || !std::isfinite(keypoint.angle);
    };
    keypoints.erase(std::remove_if(keypoints.begin(), keypoints.end(), isSenseless), keypoints.end());
    KeyPointsFilter::runByImageBorder(keypoints, image.size(), std::min(settings.edgeThreshold, INT_MAX / 2));
    if (keypoints.empty())
        return keypoints;

    const auto byOctave = [](const KeyPoint& a, const KeyPoint& b) { return a.octave < b.octave; };
    if (!std::is_sorted(keypoints.begin(), keypoints.end(), byOctave))
        std::stable_sort(keypoints.begin(), keypoints.end(), byOctave);
    const PyramidShape shape = pyramidShapeOf(image, settings);
    shape.checkLimits();
    for (const int octave : {keypoints.front().octave, keypoints.back().octave})
        GPUFEAT_REQUIRE(
            octave >= 0 && octave < OrbSettings::maxLevels && !shape.sizeOf(octave).empty(),
            "a keypoint's octave is %d, which is no level of this image's pyramid; it must be 0 or "
            "a level that has pixels (SIFT packs other data there: set it to 0)",
            octave);
    return keypoints;
}

void enqueueOrbDescription(Target target, OrbSettings settings, const Frames& frames,
                           const std::vector<KeyPoint>* keypoints, const FeatureBlock& results) {
    // Settings that only detection reads would make needless plans.
    settings.maxFeatures = 0;
    settings.spreads = false;
    forEachBatch(target, frames, results, batchingFor(settings),
                 [&](Job& job, const Frames& batch, size_t first) {
                     // As in stock, the keypoints decide how many levels there are.
                     int levelCount = 0;
                     for (size_t i = first; i < first + batch.size(); ++i)
                         if (!keypoints[i].empty())
                             levelCount = std::max(levelCount, keypoints[i].back().octave + 1);
                     if (levelCount == 0)
                         return;
                     settings.levelCount = levelCount;

                     OrbStages stages(job, settings, batch);
                     stages.buildPyramids();
                     std::vector<std::vector<Patch>> patches;
                     for (size_t i = first; i < first + batch.size(); ++i)
                         patches.push_back(patchesOf(keypoints[i], stages.plan()));
                     stages.supplyPatches(patches, results.layout.capacity);
                     stages.describePatches(results.from(first));
                 });
}

} // namespace cv::gpufeat::impl
