#include "ops/sift/scale_space_shape.hpp"

namespace cv::gpufeat::impl {
namespace {

double roundedUp(double length, int step) { return std::ceil(length / step) * step; }

double storedPixels(Size2d size) {
    return roundedUp(size.width, ScaleSpaceShape::pitchAlignment) * roundedUp(size.height, BLUR_RUN);
}

} // namespace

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
        const double tilesAcross = std::ceil(sizeOf(index).width / BLUR_TILE_WIDTH);
        sum += isSearched ? 2 * sizeof(ushort) * runs * layers * roundedUp(sizeOf(index).width, 2) : 0;
        sum +=
            (topLevel + 1) * (sizeof(BlurPass) + runs * (2 * sizeof(int) + sizeof(BlurTile) * tilesAcross));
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
