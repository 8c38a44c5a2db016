#pragma once

#include "ops/template_search/appearance.hpp"
#include "runtime/array.hpp"
#include "runtime/placement.hpp"

#include <opencv2/gpufeat/template_search.hpp>

namespace cv::gpufeat::impl {

struct TemplateSearchSettings : Placement {
    static constexpr int mostMatches = 10000;

    int maxMatches = 0;
    double minScore = 0;
    double maxOverlap = 0;
    double minAngle = 0;
    double maxAngle = 0;
    double minScale = 1;
    double maxScale = 1;
    int coarseSize = 20;
    int method = TM_CCOEFF_NORMED;
    int polarity = POLARITY_KEPT;
    double minContrast = 0;
    bool findsCutParts = false;

    bool searchesPoses() const {
        return minAngle != 0 || maxAngle != 0 || minScale != 1 || maxScale != 1 ||
               method == TM_GRADIENT_DIRECTION;
    }
    bool isFullCircle() const { return maxAngle - minAngle >= 360; }

    void checkEach() const;
    /// Refuses what a search over poses with these settings cannot take.
    void checkForPoses(const Array& image, const GivenTemplate& templ) const;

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
        visit("polarity", polarity);
        visit("minContrast", minContrast);
        visit("findsCutParts", findsCutParts);
    }
};

} // namespace cv::gpufeat::impl
