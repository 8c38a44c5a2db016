#include "features/blocking_calls.hpp"
#include "features/device_features.hpp"
#include "orb/pipeline.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

#include <atomic>

namespace cv::gpufeat {
namespace impl {
namespace {

constexpr DescriptorFormat orbDescriptors{ORB_DESCRIPTOR_BYTES, CV_8U};

Target targetFor(const OrbSettings& settings, const Frames& frames, OutputArray output = noArray(),
                 const Queue& queue = Queue()) {
    return chooseTarget(static_cast<Backend>(settings.backend),
                        residenceOf(frames.images, frames.masks, output), queue);
}

/// The features asked for, but no more than one for every `pixelsEach` pixels of the largest frame.
int64 plausibleCount(const OrbSettings& settings, const Frames& frames, double pixelsEach) {
    double pixels = 0;
    for (const Array& image : frames.images)
        pixels = std::max(pixels, Size2d(image.size()).area());
    return static_cast<int64>(std::min<double>(settings.maxFeatures, pixels / pixelsEach));
}

class Orb final : public gpufeat::ORB {
public:
    explicit Orb(const OrbSettings& settings) : settings_(settings) { settings.checkEach(); }

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override {
        const OrbSettings now = settings();
        if (!useProvidedKeypoints) {
            detectInto(now, Frames::one(image, mask, now.inputRange), descriptors,
                       {{&keypoints, {}, descriptors}});
        } else if (descriptors.needed()) {
            const Frames frames = Frames::one(image, noArray(), now.inputRange);
            keypoints = std::move(describe(now, frames, &keypoints, descriptors, {descriptors})[0]);
        }
    }

    void detectAndComputeArrays(InputArray image, InputArray mask, OutputArray keypoints,
                                OutputArray descriptors) override {
        const OrbSettings now = settings();
        detectInto(now, Frames::one(image, mask, now.inputRange), descriptors,
                   {{nullptr, keypoints, descriptors}});
    }

    void detectAndComputeBatch(InputArrayOfArrays images, InputArrayOfArrays masks,
                               std::vector<std::vector<KeyPoint>>& keypoints,
                               OutputArrayOfArrays descriptors) override {
        const OrbSettings now = settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        const std::vector<_OutputArray> matrices =
            resizeOutputList(descriptors, frames.size(), "descriptors");
        keypoints.resize(frames.size());
        std::vector<FeatureOutput> outputs;
        for (size_t i = 0; i < frames.size(); ++i)
            outputs.push_back({&keypoints[i], {}, matrices[i]});
        detectInto(now, frames, descriptors, outputs);
    }

    using Feature2D::compute;
    using Feature2D::detect;

    void detect(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                InputArrayOfArrays masks) override {
        detectAndComputeBatch(images, masks, keypoints, noArray());
    }

    void compute(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                 OutputArrayOfArrays descriptors) override {
        if (!descriptors.needed())
            return;
        const OrbSettings now = settings();
        const Frames frames = Frames::list(images, noArray(), now.inputRange);
        GPUFEAT_REQUIRE(keypoints.size() == frames.size(),
                        "keypoints has %zu lists; it must have one for each of the %zu images",
                        keypoints.size(), frames.size());
        keypoints = describe(now, frames, keypoints.data(), descriptors,
                             resizeOutputList(descriptors, frames.size(), "descriptors"));
    }

    void detectAndComputeAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                               const Queue& queue) override {
        enqueue(images, masks, orbDescriptors, features.state(), queue);
    }

    void detectAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                     const Queue& queue) override {
        enqueue(images, masks, {}, features.state(), queue);
    }

    int descriptorSize() const override { return ORB_DESCRIPTOR_BYTES; }
    int descriptorType() const override { return CV_8U; }
    int defaultNorm() const override { return getWTA_K() == 2 ? NORM_HAMMING : NORM_HAMMING2; }

    void read(const FileNode& node) override {
        change([&](OrbSettings& changed) { changed.read(node); });
    }

    void write(FileStorage& storage) const override {
        GPUFEAT_REQUIRE(storage.isOpened(),
                        "the file storage is not open; check that its path can be written");
        storage << "name" << getDefaultName();
        settings().write(storage);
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
    void setBackend(Backend value) override { set(&OrbSettings::backend, value); }
    void setInputRange(double low, double high) override {
        set(&OrbSettings::inputRange, InputRange::fixed(low, high));
    }
    void setAutoInputRange(bool value) override {
        change([&](OrbSettings& changed) { changed.inputRange.automatic = value; });
    }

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
    Backend getBackend() const override { return static_cast<Backend>(settings().backend); }
    Vec2d getInputRange() const override { return settings().inputRange.bounds(); }
    bool getAutoInputRange() const override { return settings().inputRange.automatic; }

private:
    /// A call works on a copy, so another thread's setter cannot change it halfway.
    OrbSettings settings() const {
        const std::lock_guard lock(mutex_);
        return settings_;
    }

    /// A refused change leaves the object as it was.
    template <class Edit>
    void change(Edit edit) {
        const std::lock_guard lock(mutex_);
        OrbSettings changed = settings_;
        edit(changed);
        changed.checkEach();
        settings_ = changed;
    }

    template <class Field, class Value>
    void set(Field OrbSettings::*field, const Value& value) {
        change([&](OrbSettings& changed) { changed.*field = value; });
    }

    void detectInto(const OrbSettings& now, const Frames& frames, OutputArray descriptors,
                    const std::vector<FeatureOutput>& outputs) {
        const Target target = targetFor(now, frames, descriptors);
        // Photographs seldom have a corner in every 16 pixels. If ties overflowed last time, they will again.
        const int64 plausible = plausibleCount(now, frames, 16);
        const int last = lastCount_;
        const int capacity = defaultCapacity(last > defaultCapacity(plausible) ? last : plausible);
        lastCount_ = detectBlocking(
            target, frames,
            FeatureBlock::layoutFor(capacity, descriptors.needed() ? orbDescriptors : DescriptorFormat()),
            [&](const Frames& part, const FeatureBlock& block) { enqueueOrb(target, now, part, block); },
            outputs);
    }

    /// Returns the keypoints that were kept.
    static std::vector<std::vector<KeyPoint>> describe(const OrbSettings& now, const Frames& frames,
                                                       const std::vector<KeyPoint>* supplied,
                                                       OutputArray descriptors,
                                                       const std::vector<_OutputArray>& outputs) {
        std::vector<std::vector<KeyPoint>> kept;
        for (size_t i = 0; i < frames.size(); ++i)
            kept.push_back(describableKeypoints(supplied[i], frames.images[i], now));
        const Target target = targetFor(now, frames, descriptors);
        describeBlocking(
            target, frames, kept, orbDescriptors,
            [&](const Frames& part, const std::vector<KeyPoint>* keypoints, const FeatureBlock& block) {
                enqueueOrbDescription(target, now, part, keypoints, block);
            },
            outputs);
        return kept;
    }

    void enqueue(InputArray images, InputArray masks, DescriptorFormat format,
                 DeviceFeatures::State& features, const Queue& queue) const {
        const OrbSettings now = settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        const Target target = targetFor(now, frames, noArray(), queue);
        const int requested = features.requestedCapacity();
        const int capacity = requested > 0 ? requested : defaultCapacity(plausibleCount(now, frames, 1));
        features.fill(target, static_cast<int>(frames.size()), FeatureBlock::layoutFor(capacity, format),
                      [&](const FeatureBlock& block) { enqueueOrb(target, now, frames, block); });
    }

    mutable std::mutex mutex_;
    OrbSettings settings_;
    std::atomic<int> lastCount_{0};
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
