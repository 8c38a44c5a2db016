#pragma once

#include "runtime/array.hpp"
#include "runtime/device.hpp"

namespace cv::gpufeat::impl {

/// Where a call runs, by the rules in the manual. Throws, saying what to install, if there is no device.
/// @param preferred The object's setting.
/// @param residence Where the call's data is; see residenceOf().
CV_EXPORTS Target chooseTarget(Backend preferred, Residence residence, const Queue& queue = Queue());

/// For data that is on `device` already. A UMat output is written in turn with OpenCV's own work on it.
Target targetOn(Device& device, OutputArray output);

void checkBackend(int backend);

} // namespace cv::gpufeat::impl
