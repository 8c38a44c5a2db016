#pragma once

#include "runtime/array.hpp"
#include "runtime/placement.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {

struct TemplateSearchSettings : Placement {
    int maxMatches = 0;
    double minScore = 0;
    double maxOverlap = 0;
    double minAngle = 0;
    double maxAngle = 0;
    double minScale = 1;
    double maxScale = 1;
    int coarseSize = 20;
    int method = TM_CCOEFF_NORMED;

    bool searchesPoses() const { return minAngle != 0 || maxAngle != 0 || minScale != 1 || maxScale != 1; }
    bool isFullCircle() const { return maxAngle - minAngle >= 360; }

    void checkEach() const;
    /// Refuses what a search with these settings cannot take.
    void checkCall(const Array& image, const Array& templ, const Array& mask) const;

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("maxMatches", maxMatches);
        visit("minScore", minScore);
        visit("maxOverlap", maxOverlap);
        visit("minAngle", minAngle);
        visit("maxAngle", maxAngle);
        visit("minScale", minScale);
        visit("maxScale", maxScale);
        visit("coarseSize", coarseSize);
        visit("method", method);
    }
};

} // namespace cv::gpufeat::impl
