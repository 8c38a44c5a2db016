#include "ops/sift/settings.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

void SiftSettings::checkEach() const {
    requireInRange("nOctaveLayers", layers, 1, 32);
    GPUFEAT_REQUIRE(std::abs(contrastThreshold) <= 1e15,
                    "contrastThreshold is %g; it must be from -1e15 to 1e15", contrastThreshold);
    GPUFEAT_REQUIRE(std::abs(edgeThreshold) <= 1e15, "edgeThreshold is %g; it must be from -1e15 to 1e15",
                    edgeThreshold);
    GPUFEAT_REQUIRE(sigma >= 0.01 && sigma <= 32, "sigma is %g; it must be from 0.01 to 32", sigma);
    GPUFEAT_REQUIRE(descriptorType == CV_32F || descriptorType == CV_8U,
                    "descriptorType is %d; it must be CV_32F or CV_8U", descriptorType);
    requireInRange("firstOctave", firstOctave, lowestOctave, 12);
    requireInRange("nOctaves", maxOctaves, 0, INT_MAX);
    GPUFEAT_REQUIRE(maxDimension == 0 || maxDimension >= 32,
                    "maxDimension is %d; it must be 0 for none, or 32 or more", maxDimension);
    requireInRange("maxOrientations", maxOrientations, 0, INT_MAX);
    GPUFEAT_REQUIRE(limitKind == gpufeat::SIFT::KEEP_STRONGEST || limitKind == gpufeat::SIFT::KEEP_COARSEST,
                    "limitKind is %d; it must be KEEP_STRONGEST (0) or KEEP_COARSEST (1)", limitKind);
    checkCommon();
}

int SiftSettings::firstOctaveFor(Size size) const {
    int first = firstOctave;
    while (maxDimension > 0 && octaveSide(std::max(size.width, size.height), first) > maxDimension)
        ++first;
    return first;
}

bool SiftSettings::findsShallowExtrema() const {
    // Within these bounds, composed filters match about 99.8% of OpenCV's keypoints on photographs, or more.
    const auto contrast = static_cast<float>(contrastThreshold); // as the kernels take it
    return layers > 5 || contrast < 0.01F || sigma > (contrast < 0.04F ? 2 : 2.5);
}

ScaleSpaceShape SiftSettings::shapeFor(Size size) const {
    const int first = firstOctaveFor(size);
    int count = 0;
    while ((maxOctaves == 0 || count < maxOctaves) &&
           octaveSide(std::min(size.width, size.height), first + count) > 2 * EXTREMUM_BORDER)
        ++count;
    return {size, first, count, layers, layers + 2, true, sigma, preciseUpscale, findsShallowExtrema()};
}

} // namespace cv::gpufeat::impl
