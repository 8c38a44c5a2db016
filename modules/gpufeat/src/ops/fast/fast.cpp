#include "ops/fast/pipeline.hpp"
#include "primitives/features/keypoint_detector.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

class Fast final : public KeypointDetector<gpufeat::FastFeatureDetector, FastSettings> {
public:
    using KeypointDetector::KeypointDetector;

    void setThreshold(int value) override { set(&FastSettings::threshold, value); }
    void setNonmaxSuppression(bool value) override { set(&FastSettings::suppresses, value); }
    void setType(DetectorType value) override { set(&FastSettings::type, value); }

    int getThreshold() const override { return settings().threshold; }
    bool getNonmaxSuppression() const override { return settings().suppresses; }
    DetectorType getType() const override { return static_cast<DetectorType>(settings().type); }

private:
    double usualCount(const FastSettings& now, Size size) const override {
        // More than fur or noise gives at any threshold.
        return Size2d(size).area() / (now.suppresses ? 8 : 2);
    }

    int ampleCapacity(const FastSettings& now, Size size) const override {
        return mostFastCorners(now, size);
    }

    void checkFrames(const Device& /*device*/, const FastSettings& /*now*/,
                     const Frames& frames) const override {
        for (const Array& image : frames.images)
            checkFastLimits(image.size());
    }

    void enqueueDetection(Target target, const FastSettings& now, const Frames& frames,
                          const FeatureBlock& results) const override {
        enqueueFast(target, now, frames, results);
    }
};

} // namespace
} // namespace impl

Ptr<gpufeat::FastFeatureDetector> FastFeatureDetector::create(int threshold, bool nonmaxSuppression,
                                                              cv::FastFeatureDetector::DetectorType type) {
    impl::FastSettings settings;
    settings.threshold = threshold;
    settings.suppresses = nonmaxSuppression;
    settings.type = type;
    return makePtr<impl::Fast>(settings);
}

void FAST(InputArray image, std::vector<KeyPoint>& keypoints, int threshold, bool nonmaxSuppression,
          cv::FastFeatureDetector::DetectorType type) {
    // A detector that is kept knows how much room its last call needed.
    thread_local impl::Fast detector{impl::FastSettings()};
    detector.setThreshold(threshold);
    detector.setNonmaxSuppression(nonmaxSuppression);
    detector.setType(type);
    detector.detectAndCompute(image, noArray(), keypoints, noArray(), false);
}

void FAST(InputArray image, DeviceFeatures& features, int threshold, bool nonmaxSuppression,
          cv::FastFeatureDetector::DetectorType type, const Queue& queue) {
    FastFeatureDetector::create(threshold, nonmaxSuppression, type)
        ->detectAsync(image, noArray(), features, queue);
}

} // namespace cv::gpufeat
