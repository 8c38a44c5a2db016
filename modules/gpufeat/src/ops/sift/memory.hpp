#pragma once

#include "ops/sift/scale_space_shape.hpp"
#include "runtime/device.hpp"

#include <functional>

namespace cv::gpufeat::impl {

/// The most keypoints that a photograph with this scale space is likely to have.
double usualKeypointCount(const ScaleSpaceShape& shape);
/// How many extrema, and how many keypoints, the stages can list for one image.
int listCapacityFor(const ScaleSpaceShape& shape, int resultCapacity);
/// What one image needs, results aside.
double workingBytesFor(const ScaleSpaceShape& shape);

/// Refuses a scale space that the device could never hold, and says what would fit.
void requireRoom(const Device& device, const ScaleSpaceShape& shape);
/// Refuses in the same words if `enqueue` runs out of memory.
void enqueueIfItFits(const Device& device, const ScaleSpaceShape& shape,
                     const std::function<void()>& enqueue);

} // namespace cv::gpufeat::impl
