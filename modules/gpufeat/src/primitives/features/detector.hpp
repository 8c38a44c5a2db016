#pragma once

#include "primitives/features/blocking_calls.hpp"
#include "primitives/features/detector_settings.hpp"
#include "primitives/features/device_features.hpp"
#include "runtime/configurable.hpp"
#include "runtime/device_choice.hpp"

#include <atomic>

namespace cv::gpufeat::impl {

/// The calls that all detectors share, around an enqueue-only core that a family supplies. Families derive
/// from KeypointDetector or DescribingDetector.
/// Settings derive from DetectorSettings.
template <class Interface, class Settings>
class Detector : public Configurable<Interface, Settings> {
public:
    using Configurable<Interface, Settings>::Configurable;
    using Interface::detect;

    void detect(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                InputArrayOfArrays masks) override {
        const Settings now = this->settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        keypoints.resize(frames.size());
        std::vector<FeatureOutput> outputs(frames.size());
        for (size_t i = 0; i < frames.size(); ++i)
            outputs[i].keypoints = &keypoints[i];
        detectInto(now, frames, outputs);
    }

    void detectAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                     const Queue& queue) override {
        const Settings now = this->settings();
        enqueue(now, Frames::list(images, masks, now.inputRange), {}, features.state(), queue);
    }

    void setInputRange(double low, double high) override {
        this->set(&Settings::inputRange, InputRange::fixed(low, high));
    }
    void setAutoInputRange(bool value) override {
        this->change([&](Settings& changed) { changed.inputRange.automatic = value; });
    }
    Vec2d getInputRange() const override { return this->settings().inputRange.bounds(); }
    bool getAutoInputRange() const override { return this->settings().inputRange.automatic; }

protected:
    /// The most features that a photograph of that size is likely to give, ties aside.
    virtual double usualCount(const Settings& now, Size size) const = 0;
    /// The capacity of an enqueue-only call that was given none. It cannot make more room later.
    virtual int ampleCapacity(const Settings& now, Size size) const {
        return defaultCapacity(std::min(usualCount(now, size), Size2d(size).area()));
    }
    /// Refuses what detection could not finish, before any memory is taken for it.
    virtual void checkFrames(const Device& device, const Settings& now, const Frames& frames) const = 0;
    /// Describes as well if the results have room for descriptors.
    virtual void enqueueDetection(Target target, const Settings& now, const Frames& frames,
                                  const FeatureBlock& results) const = 0;

    static Target targetFor(const Settings& now, const Frames& frames, OutputArray output,
                            const Queue& queue = Queue()) {
        return chooseTarget(now, residenceOf(frames.images, frames.masks, output), queue);
    }

    /// `argument` is the caller's one behind the outputs, for its say in the choice of device.
    void detectInto(const Settings& now, const Frames& frames, const std::vector<FeatureOutput>& outputs,
                    OutputArray argument = noArray(), DescriptorFormat format = {}) {
        const Target target = targetFor(now, frames, argument);
        checkFrames(*target.device, now, frames);
        // A blocking call can make room later. If it had to last time, it probably will again.
        const int usual = usualCapacity(now, frames);
        const int last = lastCount_;
        const FeatureLayout layout =
            FeatureBlock::layoutFor(last > usual ? defaultCapacity(last) : usual, format);
        lastCount_ = detectBlocking(
            target, frames, layout, last,
            [&](const Frames& part, const FeatureBlock& block) {
                enqueueDetection(target, now, part, block);
            },
            outputs);
    }

    void enqueue(const Settings& now, const Frames& frames, DescriptorFormat format,
                 DeviceFeatures::State& features, const Queue& queue) const {
        const Target target = targetFor(now, frames, noArray(), queue);
        checkFrames(*target.device, now, frames);
        int capacity = std::max(features.requestedCapacity(), 1);
        if (features.requestedCapacity() == 0)
            for (const Array& image : frames.images)
                capacity = std::max(capacity, ampleCapacity(now, image.size()));
        const FeatureLayout layout = FeatureBlock::layoutFor(capacity, format);
        features.fill(target, static_cast<int>(frames.size()), layout,
                      [&](const FeatureBlock& block) { enqueueDetection(target, now, frames, block); });
    }

private:
    int usualCapacity(const Settings& now, const Frames& frames) const {
        constexpr double pixelsEach = 16;
        double count = 0;
        for (const Array& image : frames.images)
            count = std::max(
                count, std::min(usualCount(now, image.size()), Size2d(image.size()).area() / pixelsEach));
        return defaultCapacity(count);
    }

    std::atomic<int> lastCount_{0};
};

} // namespace cv::gpufeat::impl
