#pragma once

#include "support/operation_checks.hpp"

#include "runtime/device_choice.hpp"

namespace opencv_test {

/// CV_64F, unless the tested device has no doubles.
inline int finestDepth() {
    using namespace gpufeat::impl;
    return chooseTarget({}, Residence::host).device->slownessOfDoubles() > 0 ? CV_64F : CV_32F;
}

/// Without a mean, which would dwarf the rest of a spectrum and hide its errors.
inline Mat signedNoise(Size size, int type, RNG& rng) {
    Mat noise(size, type);
    rng.fill(noise.reshape(1), RNG::UNIFORM, -100, 100);
    return noise;
}

/// clFFT compiles kernels for each length, so on OpenCL a side shrinks to one of a few. Bluestein's method
/// pads 17 and 19 to 40. Huge sides stay.
inline Size withFewLengths(Size size) {
    if (testedBackend() == gpufeat::BACKEND_CUDA || std::max(size.width, size.height) > 2000)
        return size;
    const auto shrunk = [](int side) {
        return side < 9 ? 1 : side < 17 ? 9 : side < 19 ? 17 : side < 40 ? 19 : 40;
    };
    // These are for the check of memory, which grows with the size.
    return std::min(size.width, size.height) >= 240 && wantsLargeTests()
               ? Size(size.width / 80 * 80, size.height / 80 * 80)
               : Size(shrunk(size.width), shrunk(size.height));
}

} // namespace opencv_test
