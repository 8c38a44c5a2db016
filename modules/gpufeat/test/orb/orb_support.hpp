#pragma once

#include "test_precomp.hpp"

namespace opencv_test {

struct OrbParams {
    int nfeatures = 500;
    float scaleFactor = 1.2F;
    int nlevels = 8;
    int edgeThreshold = 31;
    int firstLevel = 0;
    int wtaK = 2;
    cv::ORB::ScoreType scoreType = cv::ORB::HARRIS_SCORE;
    int patchSize = 31;
    int fastThreshold = 20;

    template <class Detector>
    Ptr<Detector> create() const {
        return Detector::create(nfeatures, scaleFactor, nlevels, edgeThreshold, firstLevel, wtaK, scoreType,
                                patchSize, fastThreshold);
    }
    Ptr<gpufeat::ORB> gpu() const { return create<gpufeat::ORB>(); }
    Ptr<cv::ORB> stock() const { return create<cv::ORB>(); }

    Features expected(const Mat& image, const Mat& mask = Mat()) const {
        return inRasterOrder(detectWith(*stock(), image, mask));
    }

    std::string text() const {
        return format("ORB(%d, %g, %d, %d, %d, %d, %d, %d, %d)", nfeatures, scaleFactor, nlevels,
                      edgeThreshold, firstLevel, wtaK, scoreType, patchSize, fastThreshold);
    }
};

/// Finds corners right up to the edges of even a tiny image.
inline OrbParams borderless(int nlevels = 3) { return {300, 1.2F, nlevels, 0}; }

/// Returns how many features stock ORB found, so that callers can tell that there was something to compare.
inline size_t expectSameAsStock(const OrbParams& params, const Mat& image, const Mat& mask = Mat()) {
    const Features expected = params.expected(image, mask);
    EXPECT_SAME_FEATURES(detectWith(*params.gpu(), image, mask), expected)
        << params.text() << " on " << image.size();
    return expected.keypoints.size();
}

} // namespace opencv_test
