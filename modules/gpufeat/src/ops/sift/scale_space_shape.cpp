#include "ops/sift/scale_space_shape.hpp"

namespace cv::gpufeat::impl {
namespace {

double roundedUp(double length, int step) { return std::ceil(length / step) * step; }

double storedPixels(Size2d size) {
    return roundedUp(size.width, BLUR_TILE_WIDTH) * roundedUp(size.height, BLUR_RUN);
}

} // namespace

bool ScaleSpaceShape::hasOwnLaunch(int index) const {
    // An octave that fills a GPU. This is not in tuning.hpp, because it changes the order of some sums.
    constexpr double largePixels = 1e6;
    return readsImage(index) || sizeOf(index).area() > largePixels;
}

double ScaleSpaceShape::ownSourceFloats(int index) const {
    const Size2d source = sizeOf(index) / static_cast<double>(phasesOf(index));
    const double floats = source.width * roundedUp(source.height, SOURCE_BAND);
    const bool borrows = hasOwnLaunch(index) && index + 1 < octaveCount &&
                         floats <= storedPixels(sizeOf(index + 1)) * (topLevel + 1);
    return borrows || isChained() ? 0 : floats;
}

double ScaleSpaceShape::pixels() const {
    double sum = 0;
    for (int index = 0; index < octaveCount; ++index)
        sum += storedPixels(sizeOf(index));
    return sum;
}

double ScaleSpaceShape::bytes() const {
    double sum = storedPixels(size) + pixels() * (topLevel + 1) * sizeof(float);
    for (int index = 0; index < octaveCount; ++index) {
        const double runs = std::ceil(sizeOf(index).height / BLUR_RUN);
        sum += isSearched ? 2 * sizeof(ushort) * runs * layers * roundedUp(sizeOf(index).width, 2) : 0;
        sum += ownSourceFloats(index) * sizeof(float);
    }
    return sum;
}

bool ScaleSpaceShape::isAddressable() const {
    constexpr double maxSide = 1 << 22;
    constexpr double maxCount = 2e9;
    const Size2d largest = firstOctave < 0 ? sizeOf(0) : Size2d(size);
    return std::max(largest.width, largest.height) <= maxSide && storedPixels(largest) <= maxCount &&
           pixels() * layers / (BLUR_RUN / 2.0) <= maxCount;
}

} // namespace cv::gpufeat::impl
