#pragma once

#include "runtime/array.hpp"
#include "runtime/device.hpp"
#include "runtime/placement.hpp"

namespace cv::gpufeat::impl {

/// Where a call runs, by the rules in the manual. Throws, saying what to install, if there is no device.
/// @param placement The object's setting.
/// @param residence Where the call's data is; see residenceOf().
Target chooseTarget(Placement placement, Residence residence, const Queue& given = Queue());

/// For copying a GpuMat to or from the host, whichever back end the call around it is on.
Target targetOfGpuMats();

/// Refuses results on a device that a fork or a reset has taken away.
void requireAlive(const Device& device);

/// For results that are on `device` already: OpenCV's queue if they are in its context, so that the work
/// takes its turn with OpenCV's on any UMat.
Target targetOn(Device& device);

} // namespace cv::gpufeat::impl
