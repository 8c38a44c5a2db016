#pragma once

#include "ops/orb/settings.hpp"
#include "primitives/features/feature_block.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

/// A call of ORB::matchStereo or of its enqueue-only form.
class StereoCall {
public:
    /// Checks the arguments, and touches no device.
    StereoCall(const OrbSettings& settings, InputArray left, InputArray right, const StereoFilter& filter,
               OutputArray disparities, OutputArray partners);

    void run(const std::vector<KeyPoint>& leftKeypoints, InputArray leftDescriptors,
             const std::vector<KeyPoint>& rightKeypoints, InputArray rightDescriptors) const;
    void enqueue(const DeviceFeatures& features, const Queue& queue) const;

private:
    void launch(Call& call, const FeatureBlock& left, const FeatureBlock& right) const;

    OrbSettings settings_;
    std::vector<Array> images_;
    StereoFilter filter_;
    _OutputArray disparities_;
    _OutputArray partners_;
};

} // namespace cv::gpufeat::impl
