#pragma once

#include "features/blocking_calls.hpp"
#include "features/detector_settings.hpp"
#include "features/device_features.hpp"
#include "runtime/parameter_file.hpp"
#include "runtime/require.hpp"

#include <atomic>

namespace cv::gpufeat::impl {

/// All the calls that detectors share, around an enqueue-only core that a family supplies.
/// Settings derive from DetectorSettings, and have checkEach() and forEachField().
template <class Interface, class Settings>
class Detector : public Interface {
public:
    explicit Detector(const Settings& initial) : settings_(initial) { initial.checkEach(); }

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override {
        const Settings now = settings();
        if (!useProvidedKeypoints) {
            detectInto(now, Frames::one(image, mask, now.inputRange), descriptors,
                       {{&keypoints, {}, descriptors}});
        } else if (descriptors.needed()) {
            const Frames frames = Frames::one(image, noArray(), now.inputRange);
            keypoints =
                std::move(describe(now, frames, &keypoints, descriptors, {{nullptr, {}, descriptors}})[0]);
        }
    }

    void detectAndComputeArrays(InputArray image, InputArray mask, OutputArray keypoints,
                                OutputArray descriptors) override {
        const Settings now = settings();
        detectInto(now, Frames::one(image, mask, now.inputRange), descriptors,
                   {{nullptr, keypoints, descriptors}});
    }

    void detectAndComputeBatch(InputArrayOfArrays images, InputArrayOfArrays masks,
                               std::vector<std::vector<KeyPoint>>& keypoints,
                               OutputArrayOfArrays descriptors) override {
        const Settings now = settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        std::vector<FeatureOutput> outputs = outputsFor(descriptors, frames.size());
        keypoints.resize(frames.size());
        for (size_t i = 0; i < frames.size(); ++i)
            outputs[i].keypoints = &keypoints[i];
        detectInto(now, frames, descriptors, outputs);
    }

    using Interface::compute;
    using Interface::detect;

    void detect(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                InputArrayOfArrays masks) override {
        detectAndComputeBatch(images, masks, keypoints, noArray());
    }

    void compute(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                 OutputArrayOfArrays descriptors) override {
        if (!descriptors.needed())
            return;
        const Settings now = settings();
        const Frames frames = Frames::list(images, noArray(), now.inputRange);
        GPUFEAT_REQUIRE(keypoints.size() == frames.size(),
                        "keypoints has %zu lists; it must have one for each of the %zu images",
                        keypoints.size(), frames.size());
        keypoints =
            describe(now, frames, keypoints.data(), descriptors, outputsFor(descriptors, frames.size()));
    }

    void detectAndComputeAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                               const Queue& queue) override {
        enqueue(images, masks, true, features.state(), queue);
    }

    void detectAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                     const Queue& queue) override {
        enqueue(images, masks, false, features.state(), queue);
    }

    int descriptorSize() const override { return descriptorFormat(settings()).length; }
    int descriptorType() const override { return descriptorFormat(settings()).depth; }

    void read(const FileNode& node) override {
        checkParameterFormat(node);
        change([&](Settings& changed) {
            changed.forEachField([&](const char* key, auto& field) { readParameter(node, key, field); });
        });
    }

    void write(FileStorage& storage) const override {
        GPUFEAT_REQUIRE(storage.isOpened(),
                        "the file storage is not open; check that its path can be written");
        storage << "name" << this->getDefaultName();
        settings().forEachField([&](const char* key, const auto& field) { storage << key << field; });
        writeParameterFormat(storage);
    }

    void setBackend(Backend value) override { set(&Settings::backend, value); }
    void setInputRange(double low, double high) override {
        set(&Settings::inputRange, InputRange::fixed(low, high));
    }
    void setAutoInputRange(bool value) override {
        change([&](Settings& changed) { changed.inputRange.automatic = value; });
    }
    Backend getBackend() const override { return static_cast<Backend>(settings().backend); }
    Vec2d getInputRange() const override { return settings().inputRange.bounds(); }
    bool getAutoInputRange() const override { return settings().inputRange.automatic; }

protected:
    virtual DescriptorFormat descriptorFormat(const Settings& now) const = 0;
    /// The most features that a photograph of that size is likely to give, ties aside.
    virtual double usualCount(const Settings& now, Size size) const = 0;
    /// Refuses what detection could not finish, before any memory is taken for it.
    virtual void checkFrames(const Device& device, const Settings& now, const Frames& frames) const = 0;
    /// Describes as well if the results have room for descriptors.
    virtual void enqueueDetection(Target target, const Settings& now, const Frames& frames,
                                  const FeatureBlock& results) const = 0;
    /// The supplied keypoints that are kept, in the order in which they are described.
    virtual std::vector<KeyPoint> describable(const std::vector<KeyPoint>& keypoints, const Array& image,
                                              const Settings& now) const = 0;
    /// `keypoints` has a list from describable() for each frame.
    virtual void enqueueDescription(Target target, const Settings& now, const Frames& frames,
                                    const std::vector<KeyPoint>* keypoints,
                                    const FeatureBlock& results) const = 0;

    /// A call works on a copy, so another thread's setter cannot change it halfway.
    Settings settings() const {
        const std::lock_guard lock(mutex_);
        return settings_;
    }

    template <class Member, class Value>
    void set(Member field, const Value& value) {
        change([&](Settings& changed) { changed.*field = value; });
    }

    static Target targetFor(const Settings& now, const Frames& frames, OutputArray output,
                            const Queue& queue = Queue()) {
        return chooseTarget(static_cast<Backend>(now.backend),
                            residenceOf(frames.images, frames.masks, output), queue);
    }

    /// Returns the keypoints that were kept. `descriptors` is the caller's argument behind the outputs.
    std::vector<std::vector<KeyPoint>> describe(const Settings& now, const Frames& frames,
                                                const std::vector<KeyPoint>* supplied,
                                                OutputArray descriptors,
                                                std::vector<FeatureOutput> outputs) const {
        std::vector<std::vector<KeyPoint>> kept(frames.size());
        for (size_t i = 0; i < frames.size(); ++i)
            kept[i] = describable(supplied[i], frames.images[i], now);
        const Target target = targetFor(now, frames, descriptors);
        const DescriptorFormat format = transferFormat(now, descriptors, outputs);
        describeBlocking(
            target, frames, kept, format,
            [&](const Frames& part, const std::vector<KeyPoint>* keypoints, const FeatureBlock& block) {
                enqueueDescription(target, now, part, keypoints, block);
            },
            outputs);
        return kept;
    }

private:
    /// A refused change leaves the object as it was.
    template <class Edit>
    void change(Edit edit) {
        const std::lock_guard lock(mutex_);
        Settings changed = settings_;
        edit(changed);
        changed.checkEach();
        settings_ = changed;
    }

    static std::vector<FeatureOutput> outputsFor(OutputArrayOfArrays descriptors, size_t count) {
        std::vector<FeatureOutput> outputs;
        for (const _OutputArray& matrix : resizeOutputList(descriptors, count, "descriptors"))
            outputs.push_back({nullptr, {}, matrix});
        return outputs;
    }

    /// What the device writes for a blocking call. Float descriptors are whole numbers that bytes can carry.
    DescriptorFormat transferFormat(const Settings& now, OutputArray descriptors,
                                    std::vector<FeatureOutput>& outputs) const {
        if (!descriptors.needed())
            return {};
        const DescriptorFormat format = descriptorFormat(now);
        if (format.depth == CV_8U || !(descriptors.isMat() || descriptors.isMatVector()))
            return format;
        for (FeatureOutput& output : outputs)
            output.widensDescriptors = true;
        return {format.length, CV_8U};
    }

    /// With room for at most one feature in every `pixelsEach` pixels.
    int usualCapacity(const Settings& now, const Frames& frames, double pixelsEach) const {
        double count = 0;
        for (const Array& image : frames.images)
            count = std::max(
                count, std::min(usualCount(now, image.size()), Size2d(image.size()).area() / pixelsEach));
        return defaultCapacity(count);
    }

    void detectInto(const Settings& now, const Frames& frames, OutputArray descriptors,
                    std::vector<FeatureOutput> outputs) {
        const Target target = targetFor(now, frames, descriptors);
        checkFrames(*target.device, now, frames);
        // A blocking call can make room later. If it had to last time, it probably will again.
        const int usual = usualCapacity(now, frames, 16);
        const int last = lastCount_;
        const FeatureLayout layout = FeatureBlock::layoutFor(last > usual ? defaultCapacity(last) : usual,
                                                             transferFormat(now, descriptors, outputs));
        lastCount_ = detectBlocking(
            target, frames, layout,
            [&](const Frames& part, const FeatureBlock& block) {
                enqueueDetection(target, now, part, block);
            },
            outputs);
    }

    void enqueue(InputArray images, InputArray masks, bool describes, DeviceFeatures::State& features,
                 const Queue& queue) const {
        const Settings now = settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        const Target target = targetFor(now, frames, noArray(), queue);
        checkFrames(*target.device, now, frames);
        const int requested = features.requestedCapacity();
        const FeatureLayout layout =
            FeatureBlock::layoutFor(requested > 0 ? requested : usualCapacity(now, frames, 1),
                                    describes ? descriptorFormat(now) : DescriptorFormat());
        features.fill(target, static_cast<int>(frames.size()), layout,
                      [&](const FeatureBlock& block) { enqueueDetection(target, now, frames, block); });
    }

    mutable std::mutex mutex_;
    Settings settings_;
    std::atomic<int> lastCount_{0};
};

} // namespace cv::gpufeat::impl
