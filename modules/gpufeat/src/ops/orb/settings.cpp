#include "ops/orb/settings.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

void OrbSettings::checkEach() const {
    requireInRange("nfeatures", maxFeatures, 0, INT_MAX);
    GPUFEAT_REQUIRE(scaleFactor >= 1 && std::isfinite(scaleFactor),
                    "scaleFactor is %g; it must be finite and above 1, or 1 with a single level",
                    scaleFactor);
    requireInRange("nlevels", levelCount, 1, maxLevels);
    requireInRange("edgeThreshold", edgeThreshold, 0, INT_MAX);
    requireInRange("firstLevel", firstLevel, 0, maxLevels - 1);
    requireInRange("WTA_K", pointsCompared, 2, 4);
    GPUFEAT_REQUIRE(scoreType == cv::ORB::HARRIS_SCORE || scoreType == cv::ORB::FAST_SCORE,
                    "scoreType is %d; it must be HARRIS_SCORE (0) or FAST_SCORE (1)", scoreType);
    requireInRange("patchSize", patchSize, 2, 255);
    requireInRange("fastThreshold", fastThreshold, 0, 255);
    requireInRange("lowFastThreshold", lowFastThreshold, 0, 255);
    checkCommon();
}

void OrbSettings::checkForDetection() const {
    // Stock's share of features for each level is 0 / 0 otherwise.
    GPUFEAT_REQUIRE(static_cast<float>(1 / scaleFactor) < 1 || levelCount == 1,
                    "scaleFactor is %g and nlevels is %d; scaleFactor must be above 1 unless nlevels is 1",
                    scaleFactor, levelCount);
}

} // namespace cv::gpufeat::impl
