#pragma once

#include "ops/corners/response.hpp"
#include "primitives/features/detector_settings.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

struct GoodFeaturesSettings : DetectorSettings {
    int maxCorners = 1000; // 0 for no limit
    double qualityLevel = 0.01;
    double minDistance = 1;
    int blockSize = 3;
    int gradientSize = 3;
    bool usesHarris = false;
    double k = 0.04;

    ResponseSettings response() const {
        return {usesHarris ? CORNER_HARRIS : CORNER_MIN_EIGENVALUE, blockSize, gradientSize, k};
    }

    void checkEach() const {
        GPUFEAT_REQUIRE(maxCorners >= 0, "maxCorners is %d; it must be positive, or 0 for no limit",
                        maxCorners);
        GPUFEAT_REQUIRE(qualityLevel > 0, "qualityLevel is %g; it must be above 0", qualityLevel);
        GPUFEAT_REQUIRE(minDistance >= 0, "minDistance is %g; it must be 0 or more", minDistance);
        response().check("gradientSize");
        checkCommon();
    }

    /// Calls `visit` with each key of a parameter file and its field: stock's first, in its order.
    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("nfeatures", maxCorners);
        visit("qualityLevel", qualityLevel);
        visit("minDistance", minDistance);
        visit("blockSize", blockSize);
        visit("gradSize", gradientSize);
        visit("useHarrisDetector", usesHarris);
        visit("k", k);
        forEachCommonField(visit);
    }
};

} // namespace cv::gpufeat::impl
