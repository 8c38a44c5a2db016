#pragma once

#include "primitives/features/detector_settings.hpp"

#include <opencv2/gpufeat/orb.hpp>

namespace cv::gpufeat::impl {

struct OrbSettings : DetectorSettings {
    static constexpr int maxLevels = 256;

    int maxFeatures = 500;
    double scaleFactor = 1.2F;
    int levelCount = 8;
    int edgeThreshold = 31;
    int firstLevel = 0;
    int pointsCompared = 2; // WTA_K
    int scoreType = cv::ORB::HARRIS_SCORE;
    int patchSize = 31;
    int fastThreshold = 20;
    bool blur = true;
    bool spreads = false;
    int lowFastThreshold = 7;

    /// Refuses a value that is senseless whatever the others are, so that setters work in any order.
    void checkEach() const;
    void checkForDetection() const;

    /// Calls `visit` with each key of a parameter file and its field: stock ORB's first, in its order.
    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("nfeatures", maxFeatures);
        visit("scaleFactor", scaleFactor);
        visit("nlevels", levelCount);
        visit("edgeThreshold", edgeThreshold);
        visit("firstLevel", firstLevel);
        visit("wta_k", pointsCompared);
        visit("scoreType", scoreType);
        visit("patchSize", patchSize);
        visit("fastThreshold", fastThreshold);
        visit("blurForDescriptor", blur);
        visit("spreadEvenly", spreads);
        visit("lowFastThreshold", lowFastThreshold);
        forEachCommonField(visit);
    }
};

} // namespace cv::gpufeat::impl
