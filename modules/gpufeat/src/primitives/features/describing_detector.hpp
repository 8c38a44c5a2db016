#pragma once

#include "primitives/features/detector.hpp"

namespace cv::gpufeat::impl {

/// A detector that has descriptors.
template <class Interface, class Settings>
class DescribingDetector : public Detector<Interface, Settings> {
public:
    using Detector<Interface, Settings>::Detector;

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override {
        const Settings now = this->settings();
        if (!useProvidedKeypoints) {
            detectAndDescribe(now, Frames::one(image, mask, now.inputRange), descriptors,
                              {{&keypoints, {}, descriptors}});
        } else if (descriptors.needed()) {
            const Frames frames = Frames::one(image, noArray(), now.inputRange);
            keypoints =
                std::move(describe(now, frames, &keypoints, descriptors, {{nullptr, {}, descriptors}})[0]);
        }
    }

    void detectAndComputeArrays(InputArray image, InputArray mask, OutputArray keypoints,
                                OutputArray descriptors) override {
        const Settings now = this->settings();
        detectAndDescribe(now, Frames::one(image, mask, now.inputRange), descriptors,
                          {{nullptr, keypoints, descriptors}});
    }

    void detectAndComputeBatch(InputArrayOfArrays images, InputArrayOfArrays masks,
                               std::vector<std::vector<KeyPoint>>& keypoints,
                               OutputArrayOfArrays descriptors) override {
        const Settings now = this->settings();
        const Frames frames = Frames::list(images, masks, now.inputRange);
        std::vector<FeatureOutput> outputs = outputsFor(descriptors, frames.size());
        keypoints.resize(frames.size());
        for (size_t i = 0; i < frames.size(); ++i)
            outputs[i].keypoints = &keypoints[i];
        detectAndDescribe(now, frames, descriptors, outputs);
    }

    using Interface::compute;

    void compute(InputArrayOfArrays images, std::vector<std::vector<KeyPoint>>& keypoints,
                 OutputArrayOfArrays descriptors) override {
        if (!descriptors.needed())
            return;
        const Settings now = this->settings();
        const Frames frames = Frames::list(images, noArray(), now.inputRange);
        GPUFEAT_REQUIRE(keypoints.size() == frames.size(),
                        "keypoints has %zu lists; it must have one for each of the %zu images",
                        keypoints.size(), frames.size());
        keypoints =
            describe(now, frames, keypoints.data(), descriptors, outputsFor(descriptors, frames.size()));
    }

    void detectAndComputeAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                               const Queue& queue) override {
        const Settings now = this->settings();
        this->enqueue(now, Frames::list(images, masks, now.inputRange), descriptorFormat(now),
                      features.state(), queue);
    }

    int descriptorSize() const override { return descriptorFormat(this->settings()).length; }
    int descriptorType() const override { return descriptorFormat(this->settings()).depth; }

protected:
    /// ORB and SIFT keep the ties at their limit, and each mark of a calibration target can give one.
    int ampleCapacity(const Settings& now, Size size) const override {
        constexpr double pixelsForEachTie = 32 * 32;
        return saturate_cast<int>(Detector<Interface, Settings>::ampleCapacity(now, size) +
                                  Size2d(size).area() / pixelsForEachTie);
    }

    virtual DescriptorFormat descriptorFormat(const Settings& now) const = 0;
    /// The supplied keypoints that are kept, in the order in which they are described.
    virtual std::vector<KeyPoint> describable(const std::vector<KeyPoint>& keypoints, const Array& image,
                                              const Settings& now) const = 0;
    /// `keypoints` has a list from describable() for each frame.
    virtual void enqueueDescription(Target target, const Settings& now, const Frames& frames,
                                    const std::vector<KeyPoint>* keypoints,
                                    const FeatureBlock& results) const = 0;

    /// Returns the keypoints that were kept. `descriptors` is the caller's argument behind the outputs.
    std::vector<std::vector<KeyPoint>> describe(const Settings& now, const Frames& frames,
                                                const std::vector<KeyPoint>* supplied,
                                                OutputArray descriptors,
                                                std::vector<FeatureOutput> outputs) const {
        std::vector<std::vector<KeyPoint>> kept(frames.size());
        for (size_t i = 0; i < frames.size(); ++i)
            kept[i] = describable(supplied[i], frames.images[i], now);
        const Target target = this->targetFor(now, frames, descriptors);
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

    void detectAndDescribe(const Settings& now, const Frames& frames, OutputArray descriptors,
                           std::vector<FeatureOutput> outputs) {
        const DescriptorFormat format = transferFormat(now, descriptors, outputs);
        this->detectInto(now, frames, outputs, descriptors, format);
    }
};

} // namespace cv::gpufeat::impl
