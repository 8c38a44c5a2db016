#include "ops/sift/memory.hpp"

#include "ops/sift/kernels/sift.h"

namespace cv::gpufeat::impl {
namespace {

bool fits(const ScaleSpaceShape& shape, double availableBytes) {
    return shape.isAddressable() && workingBytesFor(shape) <= availableBytes;
}

[[noreturn]] void refuse(const Device& device, const ScaleSpaceShape& shape, double availableBytes) {
    std::string message =
        format("image is %dx%d, for which SIFT from octave %d needs %.0f bytes", shape.size.width,
               shape.size.height, shape.firstOctave, workingBytesFor(shape));
    message += shape.isAddressable() ? ", more than " + device.description() + " can provide"
                                     : " and levels past the limits of 2e9 pixels or a side of 4194304";
    if (!shape.isSearched)
        CV_Error(Error::StsNoMem, message + "; the first octave and the keypoints' own octaves decide that");
    ScaleSpaceShape smaller = shape;
    while (!fits(smaller, availableBytes) &&
           std::min(smaller.sizeOf(1).width, smaller.sizeOf(1).height) > 2 * EXTREMUM_BORDER)
        ++smaller.firstOctave;
    if (fits(smaller, availableBytes))
        message += format("; with setFirstOctave(%d) or setMaxDimension(%.0f) it needs about %.0f",
                          smaller.firstOctave, std::max(smaller.sizeOf(0).width, smaller.sizeOf(0).height),
                          workingBytesFor(smaller));
    CV_Error(Error::StsNoMem, message);
}

} // namespace

double usualKeypointCount(const ScaleSpaceShape& shape) {
    // Three times as dense as a richly textured photograph. Finer blurs give more.
    const double fineness = std::clamp(1.6 / shape.sigma, 1.0, 3.0);
    return shape.pixels() * shape.layers * fineness * fineness / 512;
}

int listCapacityFor(const ScaleSpaceShape& shape, int resultCapacity) {
    return saturate_cast<int>(
        std::max(1.0 * resultCapacity + DENSE_SLACK, std::min(2 * usualKeypointCount(shape) + 4096, 1e9)));
}

double workingBytesFor(const ScaleSpaceShape& shape) {
    constexpr double roundingOfBuffers = 1 << 16;
    const double lists =
        static_cast<double>(listCapacityFor(shape, 0)) * (sizeof(Extremum) + 2 * sizeof(KeypointRow));
    return shape.bytes() + (shape.isSearched ? lists : 0) + sizeof(SiftTally) + roundingOfBuffers;
}

void requireRoom(const Device& device, const ScaleSpaceShape& shape) {
    const auto largest = static_cast<double>(device.largestBuffer());
    if (!fits(shape, largest))
        refuse(device, shape, largest);
}

void enqueueIfItFits(const Device& device, const ScaleSpaceShape& shape,
                     const std::function<void()>& enqueue) {
    try {
        enqueue();
    } catch (const cv::Exception& error) {
        if (error.code == Error::StsNoMem)
            refuse(device, shape,
                   std::min(workingBytesFor(shape) - 1, static_cast<double>(device.largestBuffer())));
        throw;
    }
}

} // namespace cv::gpufeat::impl
