#include "ops/orb/stereo.hpp"

#include "ops/matching/window_calls.hpp"
#include "ops/orb/kernels.hpp"
#include "primitives/features/device_features.hpp"
#include "primitives/image/import.hpp"
#include "primitives/pyramid/pyramid.hpp"
#include "runtime/gpumat.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {

StereoFilter::StereoFilter(float minDisparity_, float maxDisparity_, float maxDistance_, float rowTolerance_,
                           int octaveTolerance_, float outlierFactor_)
    : minDisparity(minDisparity_), maxDisparity(maxDisparity_), maxDistance(maxDistance_),
      rowTolerance(rowTolerance_), octaveTolerance(octaveTolerance_), outlierFactor(outlierFactor_) {}

namespace impl {
namespace {

constexpr DescriptorFormat orbFormat{ORB_DESCRIPTOR_BYTES, CV_8U};

/// A pyramid's levels, as the kernels read them.
struct StereoPlan {
    using Key = PyramidShape;

    StereoPlan(Device& device, const Key& shape)
        : key(shape), pyramid(device.plans().get<PyramidPlan>(device, shape)) {
        std::vector<StereoLevel> all;
        for (const Level& level : pyramid->levels)
            all.push_back({level, shape.scaleOf(static_cast<int>(all.size()))});
        levels = device.allocateFilled(all);
    }

    Key key;
    std::shared_ptr<const PyramidPlan> pyramid;
    DeviceTable<StereoLevel> levels;
};

} // namespace

StereoCall::StereoCall(const OrbSettings& settings, InputArray left, InputArray right,
                       const StereoFilter& filter, OutputArray disparities, OutputArray partners)
    : settings_(settings), images_{Array(left, "left"), Array(right, "right")}, filter_(filter),
      disparities_(disparities), partners_(partners) {
    const Size size = images_[0].size();
    GPUFEAT_REQUIRE(!size.empty() && images_[1].size() == size,
                    "left is %dx%d and right %dx%d; they must be images of one size", size.width, size.height,
                    images_[1].size().width, images_[1].size().height);
    checkImage(images_[0], settings.inputRange, "left");
    checkImage(images_[1], settings.inputRange, "right");
    settings.checkForDetection();
    GPUFEAT_REQUIRE(filter.minDisparity <= filter.maxDisparity,
                    "minDisparity is %g; it must be at most maxDisparity, which is %g", filter.minDisparity,
                    filter.maxDisparity);
    GPUFEAT_REQUIRE(filter.maxDistance >= 0 && filter.rowTolerance >= 0 && filter.outlierFactor >= 0 &&
                        filter.octaveTolerance >= 0,
                    "maxDistance, rowTolerance, octaveTolerance and outlierFactor must be 0 or more");
    GPUFEAT_REQUIRE(disparities.needed(), "disparities is noArray(); it must be given");
}

void StereoCall::launch(Call& call, const FeatureBlock& left, const FeatureBlock& right) const {
    Job& job = call.job();
    const int rows = left.layout.capacity;
    const Size size = images_[0].size();
    const auto plan =
        job.plan<StereoPlan>({size, {}, settings_.scaleFactor, settings_.levelCount, settings_.firstLevel});
    const PyramidPlan& pyramid = *plan->pyramid;
    const DeviceBytes pyramids = job.scratch(2 * pyramid.imageStride);
    for (size_t side = 0; side < 2; ++side)
        importImage(job, images_[side], settings_.inputRange,
                    {pyramids, side * pyramid.imageStride, pyramid.base});
    pyramid.build(job, pyramids, 2, false);

    const NeighbourTable nearest = NeighbourTable::inScratch(job, 1, rows, 1);
    const DeviceRows disparities = call.summary(disparities_, {1, rows}, CV_32F);
    const DeviceRows partners = call.summary(partners_, {1, rows}, CV_32S);
    // Wider limits allow nothing more, and would cost the windows their precision.
    const auto bounded = [&](float disparity) {
        return std::clamp(disparity, static_cast<float>(-size.width), static_cast<float>(size.width));
    };
    const StereoParams p{left.layout,
                         right.layout,
                         pyramid.imageStride,
                         nearest.layout.distances.first,
                         disparities.layout(),
                         partners.layout(),
                         bounded(filter_.minDisparity),
                         bounded(filter_.maxDisparity),
                         filter_.maxDistance,
                         filter_.rowTolerance,
                         filter_.outlierFactor,
                         std::min(filter_.octaveTolerance, OrbSettings::maxLevels),
                         static_cast<int>(pyramid.levels.size()),
                         size.width};
    const DeviceRows windows = job.scratchRows(STEREO_WINDOW_COLUMNS * sizeof(float), rows);
    job.launch(kernel::writeStereoWindows, {divUp(rows, STEREO_THREADS)}, left.buffer, plan->levels,
               windows.buffer.as<float>(), p);
    const int norm = settings_.pointsCompared == 2 ? NORM_HAMMING : NORM_HAMMING2;
    MatchStages(job,
                inputInWindows(norm, orbFormat, Side::ofFeatures(left, 1, false), windows,
                               STEREO_WINDOW_COLUMNS, right),
                1)
        .findNearest(nearest);
    const auto matches = job.scratch<StereoMatch>(rows);
    job.launch(kernel::slideStereoPatches, {rows}, left.buffer, right.buffer, nearest.indices.as<uchar>(),
               pyramids, plan->levels, matches, p);
    job.launch(kernel::dropStereoOutliers, {1}, matches, disparities.buffer, partners.buffer, p);
}

void StereoCall::run(const std::vector<KeyPoint>& leftKeypoints, InputArray leftDescriptors,
                     const std::vector<KeyPoint>& rightKeypoints, InputArray rightDescriptors) const {
    const Array left(leftDescriptors, "leftDescriptors");
    const Array right(rightDescriptors, "rightDescriptors");
    for (const Array& rows : {left, right})
        GPUFEAT_REQUIRE(rows.empty() || (rows.type() == CV_8UC1 && rows.size().width == ORB_DESCRIPTOR_BYTES),
                        "the descriptors have rows of %d %s; they must be ORB's, of 32 CV_8UC1",
                        rows.size().width, typeToString(rows.type()).c_str());
    if (leftKeypoints.empty() && left.empty()) {
        releaseOutput(disparities_);
        releaseOutput(partners_);
        return;
    }
    runCall(settings_, {images_[0], images_[1], left, right}, {disparities_, partners_}, [&](Call& call) {
        launch(call, uploadFeatures(call.job(), leftKeypoints, left, "leftDescriptors"),
               uploadFeatures(call.job(), rightKeypoints, right, "rightDescriptors"));
    });
}

void StereoCall::enqueue(const DeviceFeatures& features, const Queue& queue) const {
    DeviceFeatures::State& found = features.state();
    GPUFEAT_REQUIRE(features.imageCount() == 2 &&
                        found.blockOf(0).layout.descriptorBytes == ORB_DESCRIPTOR_BYTES,
                    "features holds %d images; it must come from ORB's detectAndComputeAsync on the left and "
                    "the right one",
                    features.imageCount());
    const EnqueueScope scope(queue);
    runCallOn(targetOfResults({{found, "features"}}, settings_, Scope::current().queue), images_,
              [&](Call& call) {
                  found.readyFor(call.job().target().queue);
                  launch(call, found.blockOf(0), found.blockOf(1));
                  found.addReader(call.job().mark());
              });
}

} // namespace impl
} // namespace cv::gpufeat
