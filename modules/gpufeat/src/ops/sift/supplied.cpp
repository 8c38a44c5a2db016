#include "ops/sift/supplied.hpp"

#include "ops/sift/kernels.hpp"
#include "ops/sift/memory.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

// A list's octaves come in no order, so the loops here do not branch on them.
int octaveOf(const KeyPoint& keypoint) { return ((keypoint.octave & 255) ^ 128) - 128; }
int layerOf(const KeyPoint& keypoint) { return (keypoint.octave >> 8) & 255; }

/// Just the levels that the keypoints name.
ScaleSpaceShape shapeFor(const std::vector<KeyPoint>& keypoints, Size size, const SiftSettings& settings) {
    ScaleSpaceShape shape = settings.shapeFor(size);
    // Stock SIFT enlarges the image only if a keypoint asks for it. Any other first octave is kept, so that
    // these descriptors are the ones that detection gives.
    if (shape.firstOctave == SiftSettings::stockFirstOctave)
        shape.firstOctave = 0;
    int firstOctave = shape.firstOctave;
    int lastOctave = SiftSettings::lowestOctave;
    int topLevel = shape.layers;
    for (const KeyPoint& keypoint : keypoints) {
        firstOctave = std::min(firstOctave, octaveOf(keypoint));
        lastOctave = std::max(lastOctave, octaveOf(keypoint));
        topLevel = std::max(topLevel, layerOf(keypoint));
    }
    shape.firstOctave = firstOctave;
    shape.octaveCount = lastOctave - firstOctave + 1;
    shape.topLevel = topLevel;
    shape.isSearched = false;
    return shape;
}

KeypointRow rowOf(const KeyPoint& keypoint, bool keepsAngle) {
    float angle = keepsAngle ? keypoint.angle : 0;
    if (std::abs(angle) >= 360) // std::fmod takes longer than describing does
        angle = std::fmod(angle, 360.F);
    return {
        keypoint.pt.x, keypoint.pt.y, keypoint.size, angle, 0, static_cast<float>(keypoint.octave & 0xFFFF)};
}

void describeInImage(Job& job, const SiftSettings& settings, const ScaleSpaceShape& shape, const Array& image,
                     const std::vector<KeyPoint>& keypoints, const FeatureBlock& results) {
    const ScaleSpaces spaces(job, shape, {image}, settings.inputRange);
    std::vector<KeypointRow> rows(keypoints.size());
    std::transform(keypoints.begin(), keypoints.end(), rows.begin(),
                   [&](const KeyPoint& keypoint) { return rowOf(keypoint, !settings.orientsSupplied); });
    const int count = static_cast<int>(rows.size());
    results.uploadCount(job, count);
    job.upload(results.buffer, results.keypoints(count).onDevice.offset, rows);

    const SiftParams params = siftParams(settings, spaces, results.layout);
    if (settings.orientsSupplied)
        job.launch(kernel::orientKeypoints, {groupsFor(count, 1)}, spaces.levels, spaces.plan->octaveTable,
                   results.buffer, params);
    describeKeypoints(job, spaces, results, params, count, 1);
}

} // namespace

std::vector<KeyPoint> describableKeypoints(std::vector<KeyPoint> keypoints, const Array& image,
                                           const SiftSettings& settings) {
    if (image.empty())
        return {};
    // Within these bounds the kernels' float arithmetic on pixels is exact.
    const auto isSenseless = [&](const KeyPoint& keypoint) {
        constexpr std::array<float, 1 - SiftSettings::lowestOctave> byEnlargement{0x1p23F, 0x1p22F, 0x1p21F,
                                                                                  0x1p20F};
        const float farthest =
            byEnlargement[std::min(std::max(-octaveOf(keypoint), 0), -SiftSettings::lowestOctave)];
        return !(std::abs(keypoint.pt.x) < farthest && std::abs(keypoint.pt.y) < farthest &&
                 keypoint.size > 1e-6F && keypoint.size < farthest &&
                 (settings.orientsSupplied || std::isfinite(keypoint.angle)));
    };
    keypoints.erase(std::remove_if(keypoints.begin(), keypoints.end(), isSenseless), keypoints.end());
    const int lastOctave = std::ilogb(std::min(image.size().width, image.size().height));
    for (const KeyPoint& keypoint : keypoints)
        GPUFEAT_REQUIRE(
            octaveOf(keypoint) >= SiftSettings::lowestOctave && octaveOf(keypoint) <= lastOctave &&
                layerOf(keypoint) <= settings.layers + 2,
            "a keypoint's octave is %d, which packs octave %d and layer %d; the octave must be %d or "
            "more and have pixels, and the layer at most %d",
            keypoint.octave, octaveOf(keypoint), layerOf(keypoint), SiftSettings::lowestOctave,
            settings.layers + 2);
    return keypoints;
}

void enqueueSiftDescription(Target target, const SiftSettings& settings, const Frames& frames,
                            const std::vector<KeyPoint>* keypoints, const FeatureBlock& results) {
    // One image at a time, because each one's keypoints decide its first octave.
    for (size_t i = 0; i < frames.size(); ++i) {
        if (keypoints[i].empty())
            continue;
        const ScaleSpaceShape shape = shapeFor(keypoints[i], frames.images[i].size(), settings);
        enqueueIfItFits(*target.device, shape, [&] {
            runJob(target, [&](Job& job) {
                describeInImage(job, settings, shape, frames.images[i], keypoints[i], results.from(i));
            });
        });
    }
}

} // namespace cv::gpufeat::impl
