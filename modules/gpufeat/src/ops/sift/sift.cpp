#include "ops/sift/kernels.hpp"
#include "ops/sift/memory.hpp"
#include "ops/sift/supplied.hpp"
#include "primitives/features/describing_detector.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(int{EXPORT_GAUSSIAN} == gpufeat::SIFT::LEVEL_GAUSSIAN &&
              int{EXPORT_DIFFERENCE} == gpufeat::SIFT::LEVEL_DIFFERENCE &&
              int{EXPORT_GRADIENT} == gpufeat::SIFT::LEVEL_GRADIENT);

void exportLevel(Call& call, const ScaleSpaces& spaces, int layer, int kind, OutputArray output) {
    const Octave& octave = spaces.plan->octaves.back();
    const Size size(octave.width, octave.height);
    const DeviceRows rows = call.output(output, size, kind == EXPORT_GRADIENT ? CV_32FC2 : CV_32FC1);
    if (rows.buffer)
        call.job().launch(kernel::exportLevel, {divUp(size.area(), EXPORT_THREADS)}, spaces.levels,
                          rows.buffer, rows.layout(), ExportParams{octave, layer, kind});
}

Size checked(Size imageSize) {
    GPUFEAT_REQUIRE(imageSize.width >= 0 && imageSize.height >= 0,
                    "imageSize is %dx%d; it must not be negative", imageSize.width, imageSize.height);
    return imageSize;
}

class Sift final : public DescribingDetector<gpufeat::SIFT, SiftSettings> {
public:
    using DescribingDetector::DescribingDetector;

    int defaultNorm() const override { return NORM_L2; }

    void computeOrientations(InputArray image, std::vector<KeyPoint>& keypoints,
                             OutputArray descriptors) override {
        SiftSettings now = settings();
        now.orientsSupplied = true;
        std::vector<KeyPoint> oriented;
        const Frames frames = Frames::one(image, noArray(), now.inputRange);
        keypoints =
            std::move(describe(now, frames, &keypoints, descriptors, {{&oriented, {}, descriptors}})[0]);
        for (size_t i = 0; i < keypoints.size(); ++i)
            keypoints[i].angle = oriented[i].angle;
    }

    void readLevel(InputArray image, LevelKind kind, int octave, int layer, OutputArray level) override {
        const SiftSettings now = settings();
        const Frames frames = Frames::one(image, noArray(), now.inputRange);
        ScaleSpaceShape shape = now.shapeFor(frames.images[0].size());
        GPUFEAT_REQUIRE(shape.octaveCount > 0, "image is %dx%d, too small to have any octave",
                        shape.size.width, shape.size.height);
        requireInRange("kind", kind, LEVEL_GAUSSIAN, LEVEL_GRADIENT);
        requireInRange("octave", octave, shape.firstOctave, shape.firstOctave + shape.octaveCount - 1);
        requireInRange("layer", layer, 0, kind == LEVEL_DIFFERENCE ? shape.topLevel - 1 : shape.topLevel);
        shape.octaveCount = octave - shape.firstOctave + 1;
        shape.isSearched = false;
        runCall(now, frames.images, {level}, [&](Call& call) {
            enqueueIfItFits(call.job().device(), shape, [&] {
                exportLevel(call, {call.job(), shape, frames.images, now.inputRange}, layer, kind, level);
            });
        });
    }

    Range getOctaves(Size imageSize) const override {
        const ScaleSpaceShape shape = settings().shapeFor(checked(imageSize));
        return {shape.firstOctave, shape.firstOctave + shape.octaveCount};
    }

    size_t memoryNeeded(Size imageSize) const override {
        return static_cast<size_t>(std::min(workingBytesFor(settings().shapeFor(checked(imageSize))), 1e19));
    }

    void setNFeatures(int value) override { set(&SiftSettings::maxFeatures, value); }
    void setNOctaveLayers(int value) override { set(&SiftSettings::layers, value); }
    void setContrastThreshold(double value) override { set(&SiftSettings::contrastThreshold, value); }
    void setEdgeThreshold(double value) override { set(&SiftSettings::edgeThreshold, value); }
    void setSigma(double value) override { set(&SiftSettings::sigma, value); }
    void setPreciseUpscale(bool value) override { set(&SiftSettings::preciseUpscale, value); }
    void setFirstOctave(int value) override { set(&SiftSettings::firstOctave, value); }
    void setNOctaves(int value) override { set(&SiftSettings::maxOctaves, value); }
    void setMaxDimension(int value) override { set(&SiftSettings::maxDimension, value); }
    void setMaxOrientations(int value) override { set(&SiftSettings::maxOrientations, value); }
    void setUpright(bool value) override { set(&SiftSettings::upright, value); }
    void setLimitKind(LimitKind value) override { set(&SiftSettings::limitKind, value); }
    void setLimitInsideMask(bool value) override { set(&SiftSettings::limitInsideMask, value); }
    void setRootSift(bool value) override { set(&SiftSettings::rootSift, value); }

    int getNFeatures() const override { return settings().maxFeatures; }
    int getNOctaveLayers() const override { return settings().layers; }
    double getContrastThreshold() const override { return settings().contrastThreshold; }
    double getEdgeThreshold() const override { return settings().edgeThreshold; }
    double getSigma() const override { return settings().sigma; }
    bool getPreciseUpscale() const override { return settings().preciseUpscale; }
    int getFirstOctave() const override { return settings().firstOctave; }
    int getNOctaves() const override { return settings().maxOctaves; }
    int getMaxDimension() const override { return settings().maxDimension; }
    int getMaxOrientations() const override { return settings().maxOrientations; }
    bool getUpright() const override { return settings().upright; }
    LimitKind getLimitKind() const override { return static_cast<LimitKind>(settings().limitKind); }
    bool getLimitInsideMask() const override { return settings().limitInsideMask; }
    bool getRootSift() const override { return settings().rootSift; }

private:
    DescriptorFormat descriptorFormat(const SiftSettings& now) const override {
        return {SIFT_DESCRIPTOR_LENGTH, now.descriptorType};
    }

    double usualCount(const SiftSettings& now, Size size) const override {
        const double all = usualKeypointCount(now.shapeFor(size));
        return now.maxFeatures > 0 ? std::min<double>(now.maxFeatures, all) : all;
    }

    void checkFrames(const Device& device, const SiftSettings& now, const Frames& frames) const override {
        for (const Array& image : frames.images)
            requireRoom(device, now.shapeFor(image.size()));
    }

    void enqueueDetection(Target target, const SiftSettings& now, const Frames& frames,
                          const FeatureBlock& results) const override {
        enqueueSift(target, now, frames, results);
    }

    std::vector<KeyPoint> describable(const std::vector<KeyPoint>& keypoints, const Array& image,
                                      const SiftSettings& now) const override {
        return describableKeypoints(keypoints, image, now);
    }

    void enqueueDescription(Target target, const SiftSettings& now, const Frames& frames,
                            const std::vector<KeyPoint>* keypoints,
                            const FeatureBlock& results) const override {
        enqueueSiftDescription(target, now, frames, keypoints, results);
    }
};

} // namespace
} // namespace impl

Ptr<gpufeat::SIFT> SIFT::create(int nfeatures, int nOctaveLayers, double contrastThreshold,
                                double edgeThreshold, double sigma, bool enable_precise_upscale) {
    return create(nfeatures, nOctaveLayers, contrastThreshold, edgeThreshold, sigma, CV_32F,
                  enable_precise_upscale);
}

Ptr<gpufeat::SIFT> SIFT::create(int nfeatures, int nOctaveLayers, double contrastThreshold,
                                double edgeThreshold, double sigma, int descriptorType,
                                bool enable_precise_upscale) {
    impl::SiftSettings settings;
    settings.maxFeatures = nfeatures;
    settings.layers = nOctaveLayers;
    settings.contrastThreshold = contrastThreshold;
    settings.edgeThreshold = edgeThreshold;
    settings.sigma = sigma;
    settings.descriptorType = descriptorType;
    settings.preciseUpscale = enable_precise_upscale;
    return makePtr<impl::Sift>(settings);
}

} // namespace cv::gpufeat
