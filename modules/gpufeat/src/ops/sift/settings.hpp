#pragma once

#include "ops/sift/scale_space_shape.hpp"
#include "primitives/features/detector_settings.hpp"

#include <opencv2/gpufeat/sift.hpp>

namespace cv::gpufeat::impl {

struct SiftSettings : DetectorSettings {
    static constexpr int lowestOctave = -3;
    static constexpr int stockFirstOctave = -1;

    int maxFeatures = 0;
    int layers = 3;
    double contrastThreshold = 0.04;
    double edgeThreshold = 10;
    double sigma = 1.6;
    int descriptorType = CV_32F;
    bool preciseUpscale = false;
    int firstOctave = stockFirstOctave;
    int maxOctaves = 0;
    int maxDimension = 0;
    int maxOrientations = 0;
    bool upright = false;
    int limitKind = gpufeat::SIFT::KEEP_STRONGEST;
    bool limitInsideMask = false;
    bool rootSift = false;
    bool orientsSupplied = false; // for one call; not a setting of the object

    void checkEach() const;

    /// The first octave, after maxDimension has had its say.
    int firstOctaveFor(Size size) const;
    /// Whether rounding the levels in another way than OpenCV would move too many of the keypoints.
    bool findsShallowExtrema() const;
    /// What detection builds. It has no octaves if the image is too small for any keypoint.
    ScaleSpaceShape shapeFor(Size size) const;

    /// Calls `visit` with each key of a parameter file and its field: stock SIFT's first, in its order.
    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("nfeatures", maxFeatures);
        visit("nOctaveLayers", layers);
        visit("contrastThreshold", contrastThreshold);
        visit("edgeThreshold", edgeThreshold);
        visit("sigma", sigma);
        visit("descriptorType", descriptorType);
        visit("preciseUpscale", preciseUpscale);
        visit("firstOctave", firstOctave);
        visit("nOctaves", maxOctaves);
        visit("maxDimension", maxDimension);
        visit("maxOrientations", maxOrientations);
        visit("upright", upright);
        visit("limitKind", limitKind);
        visit("limitInsideMask", limitInsideMask);
        visit("rootSift", rootSift);
        forEachCommonField(visit);
    }
};

} // namespace cv::gpufeat::impl
