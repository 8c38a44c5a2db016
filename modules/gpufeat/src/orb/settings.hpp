#pragma once

#include "image/input_range.hpp"

#include <opencv2/gpufeat/orb.hpp>

namespace cv::gpufeat::impl {

struct CV_EXPORTS OrbSettings {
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
    InputRange inputRange;
    int backend = BACKEND_AUTO;

    /// Refuses a value that is senseless whatever the others are, so that setters work in any order.
    void checkEach() const;
    void checkForDetection() const;

    /// Keys that are absent keep their values, as in stock ORB.
    void read(const FileNode& node);
    void write(FileStorage& storage) const;
};

} // namespace cv::gpufeat::impl
