#pragma once

#include "sift/sift_agreement.hpp"
#include "test_precomp.hpp"

namespace opencv_test {

#define EXPECT_AGREES(agreement) EXPECT_PRED_FORMAT1(agrees, agreement)

inline testing::AssertionResult agrees(const char* /*expression*/, const SiftAgreement& agreement) {
    return agreement.meetsContract() ? testing::AssertionSuccess()
                                     : testing::AssertionFailure() << agreement.text();
}

struct SiftParams {
    int nfeatures = 0;
    int layers = 3;
    double contrast = 0.04;
    double edge = 10;
    double sigma = 1.6;
    int type = CV_32F;

    Ptr<gpufeat::SIFT> gpu() const {
        return gpufeat::SIFT::create(nfeatures, layers, contrast, edge, sigma, type);
    }
    Ptr<cv::SIFT> stock() const { return cv::SIFT::create(nfeatures, layers, contrast, edge, sigma, type); }

    SiftAgreement agreementOn(const Mat& image, const Mat& mask = Mat(), SiftAgreement pooled = {}) const {
        return pooled.add(detectWith(*gpu(), image, mask), detectWith(*stock(), image, mask));
    }

    std::string text() const {
        return format("SIFT(%d, %d, %g, %g, %g, %d)", nfeatures, layers, contrast, edge, sigma, type);
    }
};

/// A default detector after one change.
inline Ptr<gpufeat::SIFT> siftWith(const std::function<void(gpufeat::SIFT&)>& change,
                                   const SiftParams& params = {}) {
    Ptr<gpufeat::SIFT> sift = params.gpu();
    change(*sift);
    return sift;
}

inline int octaveOf(const KeyPoint& keypoint) { return static_cast<signed char>(keypoint.octave & 255); }

/// The features for which `keep` holds, in their order.
inline Features featuresWhere(const Features& all, const std::function<bool(const KeyPoint&)>& keep) {
    Features kept;
    for (int i = 0; i < static_cast<int>(all.keypoints.size()); ++i)
        if (keep(all.keypoints[i])) {
            kept.keypoints.push_back(all.keypoints[i]);
            kept.descriptors.push_back(all.descriptors.row(i));
        }
    return kept;
}

} // namespace opencv_test
