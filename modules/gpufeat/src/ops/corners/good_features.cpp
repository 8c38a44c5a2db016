#include "ops/corners/good_features_stages.hpp"
#include "primitives/features/keypoint_detector.hpp"

#include <opencv2/gpufeat/good_features.hpp>

namespace cv::gpufeat {
namespace impl {
namespace {

/// A call's copy of the settings also carries its existing points.
struct CallSettings : GoodFeaturesSettings {
    PointList existing;
};

class GoodFeatures final : public KeypointDetector<gpufeat::GFTTDetector, CallSettings> {
public:
    using KeypointDetector::KeypointDetector;

    void detectAwayFrom(InputArray image, InputArray points, std::vector<KeyPoint>& keypoints,
                        InputArray mask) override {
        const CallSettings now = awayFrom(points);
        detectInto(now, Frames::one(image, mask, now.inputRange), {{&keypoints}});
    }

    void detectAwayFromAsync(InputArray image, InputArray points, InputArray mask, DeviceFeatures& features,
                             const Queue& queue) override {
        const CallSettings now = awayFrom(points);
        enqueue(now, Frames::one(image, mask, now.inputRange), {}, features.state(), queue);
    }

    /// For the free functions, which like stock's take a float image as it is.
    void findCorners(InputArray image, InputArray mask, InputArray points, OutputArray corners,
                     OutputArray qualities) {
        FeatureOutput output;
        output.positions = corners;
        output.responses = qualities;
        detectInto(awayFrom(points), plainFrame(image, mask), {output}, corners);
    }

    void enqueueCorners(InputArray image, InputArray mask, InputArray points, DeviceFeatures& corners,
                        const Queue& queue) const {
        enqueue(awayFrom(points), plainFrame(image, mask), {}, corners.state(), queue);
    }

    void setMaxFeatures(int value) override { set(&CallSettings::maxCorners, value); }
    void setQualityLevel(double value) override { set(&CallSettings::qualityLevel, value); }
    void setMinDistance(double value) override { set(&CallSettings::minDistance, value); }
    void setBlockSize(int value) override { set(&CallSettings::blockSize, value); }
    void setGradientSize(int value) override { set(&CallSettings::gradientSize, value); }
    void setHarrisDetector(bool value) override { set(&CallSettings::usesHarris, value); }
    void setK(double value) override { set(&CallSettings::k, value); }

    int getMaxFeatures() const override { return settings().maxCorners; }
    double getQualityLevel() const override { return settings().qualityLevel; }
    double getMinDistance() const override { return settings().minDistance; }
    int getBlockSize() const override { return settings().blockSize; }
    int getGradientSize() override { return settings().gradientSize; }
    bool getHarrisDetector() const override { return settings().usesHarris; }
    double getK() const override { return settings().k; }

private:
    CallSettings awayFrom(InputArray points) const {
        return {static_cast<GoodFeaturesSettings>(settings()), PointList(points, "points")};
    }

    static Frames plainFrame(InputArray image, InputArray mask) {
        Frames frame{{Array(image, "image")}, {Array(mask, "mask")}};
        checkResponseImage(frame.images[0], "image");
        if (!frame.images[0].empty())
            checkMask(frame.masks[0], frame.images[0].size(), "mask");
        return frame;
    }

    double usualCount(const CallSettings& now, Size size) const override {
        return usualCornerCount(now, size);
    }

    void checkFrames(const Device& /*device*/, const CallSettings& /*now*/,
                     const Frames& frames) const override {
        for (const Array& image : frames.images)
            checkResponseSize(image.size(), "image");
    }

    void enqueueDetection(Target target, const CallSettings& now, const Frames& frames,
                          const FeatureBlock& results) const override {
        enqueueGoodFeatures(target, now, frames, {now.existing}, results);
    }
};

CallSettings settingsOf(int maxCorners, double qualityLevel, double minDistance, int blockSize,
                        int gradientSize, bool usesHarris, double k) {
    return {{{}, maxCorners, qualityLevel, minDistance, blockSize, gradientSize, usesHarris, k}, {}};
}

} // namespace
} // namespace impl

Ptr<gpufeat::GFTTDetector> GFTTDetector::create(int maxCorners, double qualityLevel, double minDistance,
                                                int blockSize, bool useHarrisDetector, double k) {
    return create(maxCorners, qualityLevel, minDistance, blockSize, 3, useHarrisDetector, k);
}

Ptr<gpufeat::GFTTDetector> GFTTDetector::create(int maxCorners, double qualityLevel, double minDistance,
                                                int blockSize, int gradientSize, bool useHarrisDetector,
                                                double k) {
    return makePtr<impl::GoodFeatures>(impl::settingsOf(maxCorners, qualityLevel, minDistance, blockSize,
                                                        gradientSize, useHarrisDetector, k));
}

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, int blockSize, bool useHarrisDetector,
                         double k) {
    gpufeat::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask, noArray(),
                                 blockSize, 3, useHarrisDetector, k);
}

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, int blockSize, int gradientSize,
                         bool useHarrisDetector, double k) {
    gpufeat::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask, noArray(),
                                 blockSize, gradientSize, useHarrisDetector, k);
}

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, OutputArray cornersQuality, int blockSize,
                         int gradientSize, bool useHarrisDetector, double k) {
    goodFeaturesAwayFrom(image, noArray(), corners, maxCorners, qualityLevel, minDistance, mask,
                         cornersQuality, blockSize, gradientSize, useHarrisDetector, k);
}

void goodFeaturesToTrack(InputArray image, DeviceFeatures& corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, int blockSize, int gradientSize,
                         bool useHarrisDetector, double k, const Queue& queue) {
    goodFeaturesAwayFrom(image, noArray(), corners, maxCorners, qualityLevel, minDistance, mask, blockSize,
                         gradientSize, useHarrisDetector, k, queue);
}

void goodFeaturesAwayFrom(InputArray image, InputArray points, OutputArray corners, int maxCorners,
                          double qualityLevel, double minDistance, InputArray mask,
                          OutputArray cornersQuality, int blockSize, int gradientSize, bool useHarrisDetector,
                          double k) {
    impl::GoodFeatures(impl::settingsOf(maxCorners, qualityLevel, minDistance, blockSize, gradientSize,
                                        useHarrisDetector, k))
        .findCorners(image, mask, points, corners, cornersQuality);
}

void goodFeaturesAwayFrom(InputArray image, InputArray points, DeviceFeatures& corners, int maxCorners,
                          double qualityLevel, double minDistance, InputArray mask, int blockSize,
                          int gradientSize, bool useHarrisDetector, double k, const Queue& queue) {
    impl::GoodFeatures(impl::settingsOf(maxCorners, qualityLevel, minDistance, blockSize, gradientSize,
                                        useHarrisDetector, k))
        .enqueueCorners(image, mask, points, corners, queue);
}

} // namespace cv::gpufeat
