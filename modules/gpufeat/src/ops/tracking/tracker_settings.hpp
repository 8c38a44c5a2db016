#pragma once

#include "ops/corners/good_features_settings.hpp"
#include "ops/geometry/inputs.hpp"
#include "ops/tracking/flow.hpp"

#include <opencv2/gpufeat/point_tracker.hpp>

namespace cv::gpufeat::impl {

struct TrackerSettings : Placement {
    int maxPoints = 0;
    double qualityLevel = 0;
    double minDistance = 0;
    Size window;
    int maxLevel = 0;
    double maxBackwardError = 0.5;
    double maxModelError = 0;
    int model = MODEL_FUNDAMENTAL;
    int refinementRadius = 5;
    InputRange inputRange{};
    Mat cameras{};

    FlowSettings flow() const { return {window, maxLevel}; }

    GoodFeaturesSettings corners() const { return {{}, maxPoints, qualityLevel, minDistance}; }

    void checkEach() const {
        requireInRange("maxPoints", maxPoints, 1, 1000000);
        corners().checkEach();
        flow().check(1);
        for (const auto& [name, pixels] :
             {std::pair("maxBackwardError", maxBackwardError), {"maxModelError", maxModelError}})
            GPUFEAT_REQUIRE(pixels >= 0 && pixels <= 1e9, "%s is %g; it must be from 0 to 1e9", name, pixels);
        requireInRange("model", model, MODEL_AUTO, MODEL_ESSENTIAL);
        requireInRange("refinementRadius", refinementRadius, 0, 255);
        inputRange.check();
        if (!cameras.empty())
            camerasOf(cameras, cameras.rows, false);
    }

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("maxPoints", maxPoints);
        visit("qualityLevel", qualityLevel);
        visit("minDistance", minDistance);
        visit("winWidth", window.width);
        visit("winHeight", window.height);
        visit("maxLevel", maxLevel);
        visit("maxBackwardError", maxBackwardError);
        visit("maxModelError", maxModelError);
        visit("model", model);
        visit("refinementRadius", refinementRadius);
        visit("inputLow", inputRange.low);
        visit("inputHigh", inputRange.high);
        visit("cameras", cameras);
    }
};

} // namespace cv::gpufeat::impl
