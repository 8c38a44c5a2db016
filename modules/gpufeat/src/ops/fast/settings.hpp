#pragma once

#include "primitives/features/detector_settings.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/fast.hpp>

namespace cv::gpufeat::impl {

struct FastSettings : DetectorSettings {
    int threshold = 10;
    bool suppresses = true;
    int type = cv::FastFeatureDetector::TYPE_9_16;

    void checkEach() const {
        requireInRange("threshold", threshold, 0, 255);
        GPUFEAT_REQUIRE(type >= cv::FastFeatureDetector::TYPE_5_8 &&
                            type <= cv::FastFeatureDetector::TYPE_9_16,
                        "type is %d; it must be TYPE_5_8 (0), TYPE_7_12 (1) or TYPE_9_16 (2)", type);
        checkCommon();
    }

    /// Calls `visit` with each key of a parameter file and its field: stock's first, in its order.
    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("threshold", threshold);
        visit("nonmaxSuppression", suppresses);
        visit("type", type);
        forEachCommonField(visit);
    }
};

} // namespace cv::gpufeat::impl
