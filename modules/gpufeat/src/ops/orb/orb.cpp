#include "ops/orb/levels.hpp"
#include "ops/orb/pipeline.hpp"
#include "ops/orb/stereo.hpp"
#include "primitives/features/describing_detector.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

class Orb final : public DescribingDetector<gpufeat::ORB, OrbSettings> {
public:
    using DescribingDetector::DescribingDetector;

    int defaultNorm() const override { return getWTA_K() == 2 ? NORM_HAMMING : NORM_HAMMING2; }

    void readLevels(InputArray image, OutputArrayOfArrays levels) override {
        readOrbLevels(settings(), image, levels);
    }

    void readLevelsAsync(InputArray image, OutputArrayOfArrays levels, const Queue& queue) override {
        const EnqueueScope scope(queue);
        readOrbLevels(settings(), image, levels);
    }

    void matchStereo(InputArray left, InputArray right, const std::vector<KeyPoint>& leftKeypoints,
                     InputArray leftDescriptors, const std::vector<KeyPoint>& rightKeypoints,
                     InputArray rightDescriptors, OutputArray disparities, OutputArray partners,
                     const StereoFilter& filter) override {
        StereoCall(settings(), left, right, filter, disparities, partners)
            .run(leftKeypoints, leftDescriptors, rightKeypoints, rightDescriptors);
    }

    void matchStereoAsync(InputArray left, InputArray right, const DeviceFeatures& features,
                          OutputArray disparities, OutputArray partners, const StereoFilter& filter,
                          const Queue& queue) override {
        StereoCall(settings(), left, right, filter, disparities, partners).enqueue(features, queue);
    }

    std::vector<float> getLevelScales() const override {
        const PyramidShape shape = pyramidShapeOf({}, settings());
        std::vector<float> scales(shape.levelCount);
        for (int level = 0; level < shape.levelCount; ++level)
            scales[level] = shape.scaleOf(level);
        return scales;
    }

    void setMaxFeatures(int value) override { set(&OrbSettings::maxFeatures, value); }
    void setScaleFactor(double value) override { set(&OrbSettings::scaleFactor, value); }
    void setNLevels(int value) override { set(&OrbSettings::levelCount, value); }
    void setEdgeThreshold(int value) override { set(&OrbSettings::edgeThreshold, value); }
    void setFirstLevel(int value) override { set(&OrbSettings::firstLevel, value); }
    void setWTA_K(int value) override { set(&OrbSettings::pointsCompared, value); }
    void setScoreType(ScoreType value) override { set(&OrbSettings::scoreType, value); }
    void setPatchSize(int value) override { set(&OrbSettings::patchSize, value); }
    void setFastThreshold(int value) override { set(&OrbSettings::fastThreshold, value); }
    void setBlurForDescriptor(bool value) override { set(&OrbSettings::blur, value); }
    void setSpreadEvenly(bool value) override { set(&OrbSettings::spreads, value); }
    void setLowFastThreshold(int value) override { set(&OrbSettings::lowFastThreshold, value); }

    int getMaxFeatures() const override { return settings().maxFeatures; }
    double getScaleFactor() const override { return settings().scaleFactor; }
    int getNLevels() const override { return settings().levelCount; }
    int getEdgeThreshold() const override { return settings().edgeThreshold; }
    int getFirstLevel() const override { return settings().firstLevel; }
    int getWTA_K() const override { return settings().pointsCompared; }
    ScoreType getScoreType() const override { return static_cast<ScoreType>(settings().scoreType); }
    int getPatchSize() const override { return settings().patchSize; }
    int getFastThreshold() const override { return settings().fastThreshold; }
    bool getBlurForDescriptor() const override { return settings().blur; }
    bool getSpreadEvenly() const override { return settings().spreads; }
    int getLowFastThreshold() const override { return settings().lowFastThreshold; }

private:
    DescriptorFormat descriptorFormat(const OrbSettings& /*now*/) const override {
        return {ORB_DESCRIPTOR_BYTES, CV_8U};
    }

    double usualCount(const OrbSettings& now, Size size) const override {
        // No two corners touch.
        const PyramidShape shape{size, {}, now.scaleFactor, now.levelCount, now.firstLevel};
        return std::min<double>(now.maxFeatures, shape.pixels() / 4);
    }

    void checkFrames(const Device& /*device*/, const OrbSettings& now, const Frames& frames) const override {
        now.checkForDetection();
        for (const Array& image : frames.images)
            if (!image.empty())
                pyramidShapeOf(image, now).checkLimits();
    }

    void enqueueDetection(Target target, const OrbSettings& now, const Frames& frames,
                          const FeatureBlock& results) const override {
        enqueueOrb(target, now, frames, results);
    }

    std::vector<KeyPoint> describable(const std::vector<KeyPoint>& keypoints, const Array& image,
                                      const OrbSettings& now) const override {
        return describableKeypoints(keypoints, image, now);
    }

    void enqueueDescription(Target target, const OrbSettings& now, const Frames& frames,
                            const std::vector<KeyPoint>* keypoints,
                            const FeatureBlock& results) const override {
        enqueueOrbDescription(target, now, frames, keypoints, results);
    }
};

} // namespace
} // namespace impl

Ptr<gpufeat::ORB> ORB::create(int nfeatures, float scaleFactor, int nlevels, int edgeThreshold,
                              int firstLevel, int WTA_K, cv::ORB::ScoreType scoreType, int patchSize,
                              int fastThreshold) {
    impl::OrbSettings settings;
    settings.maxFeatures = nfeatures;
    settings.scaleFactor = scaleFactor;
    settings.levelCount = nlevels;
    settings.edgeThreshold = edgeThreshold;
    settings.firstLevel = firstLevel;
    settings.pointsCompared = WTA_K;
    settings.scoreType = scoreType;
    settings.patchSize = patchSize;
    settings.fastThreshold = fastThreshold;
    return makePtr<impl::Orb>(settings);
}

} // namespace cv::gpufeat
