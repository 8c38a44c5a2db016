#pragma once

#include "primitives/features/detector.hpp"

namespace cv::gpufeat::impl {

/// A detector that has no descriptors.
template <class Interface, class Settings>
class KeypointDetector : public Detector<Interface, Settings> {
public:
    using Detector<Interface, Settings>::Detector;

    /// Feature2D's detect and compute come here.
    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override {
        if (descriptors.needed() || useProvidedKeypoints)
            CV_Error(
                Error::StsNotImplemented,
                this->getDefaultName() +
                    " has no descriptors; call detect, and give its keypoints to the compute of ORB or SIFT");
        const Settings now = this->settings();
        this->detectInto(now, Frames::one(image, mask, now.inputRange), {{&keypoints, {}, {}}});
    }

    void detectArrays(InputArray image, InputArray mask, OutputArray keypoints) override {
        const Settings now = this->settings();
        this->detectInto(now, Frames::one(image, mask, now.inputRange), {{nullptr, keypoints, {}}});
    }
};

} // namespace cv::gpufeat::impl
