#pragma once

#include "features/blocking_calls.hpp"
#include "features/detector_settings.hpp"
#include "features/device_features.hpp"
#include "runtime/parameter_file.hpp"
#include "runtime/require.hpp"

#include <atomic>

namespace cv::gpufeat::impl {

/// The calls that all detectors share, around an enqueue-only core that a family supplies. Families derive
/// from KeypointDetector or DescribingDetector.
/// Settings derive from DetectorSettings, and have checkEach() and forEachField().
template <class Interface, class Settings>
class Detector : public Interface {
public:
    explicit Detector(const Settings& initial) : settings_(initial) { initial.checkEach(); }

    using Interface::detect;

    void detect(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                InputArrayOfArrays masks) override {
        const Settings now = settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        keypoints.resize(frames.size());
        std::vector<FeatureOutput> outputs(frames.size());
        for (size_t i = 0; i < frames.size(); ++i)
            outputs[i].keypoints = &keypoints[i];
        detectInto(now, frames, outputs);
    }

    void detectAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                     const Queue& queue) override {
        enqueue(settings(), images, masks, {}, features.state(), queue);
    }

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
    /// The most features that a photograph of that size is likely to give, ties aside.
    virtual double usualCount(const Settings& now, Size size) const = 0;
    /// Refuses what detection could not finish, before any memory is taken for it.
    virtual void checkFrames(const Device& device, const Settings& now, const Frames& frames) const = 0;
    /// Describes as well if the results have room for descriptors.
    virtual void enqueueDetection(Target target, const Settings& now, const Frames& frames,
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

    /// `descriptors` is the caller's argument behind the outputs.
    void detectInto(const Settings& now, const Frames& frames, const std::vector<FeatureOutput>& outputs,
                    OutputArray descriptors = noArray(), DescriptorFormat format = {}) {
        const Target target = targetFor(now, frames, descriptors);
        checkFrames(*target.device, now, frames);
        // A blocking call can make room later. If it had to last time, it probably will again.
        const int usual = usualCapacity(now, frames, 16);
        const int last = lastCount_;
        const FeatureLayout layout =
            FeatureBlock::layoutFor(last > usual ? defaultCapacity(last) : usual, format);
        lastCount_ = detectBlocking(
            target, frames, layout,
            [&](const Frames& part, const FeatureBlock& block) {
                enqueueDetection(target, now, part, block);
            },
            outputs);
    }

    void enqueue(const Settings& now, InputArray images, InputArray masks, DescriptorFormat format,
                 DeviceFeatures::State& features, const Queue& queue) const {
        const Frames frames = Frames::list(images, masks, now.inputRange);
        const Target target = targetFor(now, frames, noArray(), queue);
        checkFrames(*target.device, now, frames);
        const int requested = features.requestedCapacity();
        const FeatureLayout layout =
            FeatureBlock::layoutFor(requested > 0 ? requested : usualCapacity(now, frames, 1), format);
        features.fill(target, static_cast<int>(frames.size()), layout,
                      [&](const FeatureBlock& block) { enqueueDetection(target, now, frames, block); });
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

    /// With room for at most one feature in every `pixelsEach` pixels.
    int usualCapacity(const Settings& now, const Frames& frames, double pixelsEach) const {
        double count = 0;
        for (const Array& image : frames.images)
            count = std::max(
                count, std::min(usualCount(now, image.size()), Size2d(image.size()).area() / pixelsEach));
        return defaultCapacity(count);
    }

    mutable std::mutex mutex_;
    Settings settings_;
    std::atomic<int> lastCount_{0};
};

} // namespace cv::gpufeat::impl
