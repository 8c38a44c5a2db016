#include "ops/template_search/settings.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

void requireWithin(const char* name, double value, double lowest, double highest) {
    GPUFEAT_REQUIRE(value >= lowest && value <= highest, "%s is %g; it must be from %g to %g", name, value,
                    lowest, highest);
}

} // namespace

void TemplateSearchSettings::checkEach() const {
    requireInRange("maxMatches", maxMatches, 1, mostMatches);
    requireWithin("minScore", minScore, -1, 1);
    requireWithin("maxOverlap", maxOverlap, 0, 1);
    requireWithin("minAngle", minAngle, -360, 360);
    requireWithin("maxAngle", maxAngle, minAngle, 360);
    requireWithin("minScale", minScale, 0.1, 10);
    requireWithin("maxScale", maxScale, minScale, 10);
    requireInRange("coarseSize", coarseSize, 12, 48);
    GPUFEAT_REQUIRE(
        method == TM_SQDIFF_NORMED || method == TM_CCORR_NORMED || method == TM_CCOEFF_NORMED ||
            method == TM_GRADIENT_DIRECTION,
        "method is %d; it must be TM_SQDIFF_NORMED (1), TM_CCORR_NORMED (3), TM_CCOEFF_NORMED (5) or "
        "TM_GRADIENT_DIRECTION",
        method);
    requireInRange("polarity", polarity, POLARITY_KEPT, POLARITY_IGNORED_LOCALLY);
    requireWithin("minContrast", minContrast, 0, 1e18);
}

void TemplateSearchSettings::checkForPoses(const Array& image, const GivenTemplate& templ) const {
    constexpr int longestSide = 1 << 17; // a float then holds a position to a hundredth of a pixel
    constexpr int shortestSide = 4;
    const char* when = "with angles, scales, edges or a model";
    GPUFEAT_REQUIRE(method == TM_CCOEFF_NORMED || method == TM_GRADIENT_DIRECTION,
                    "method is %d; %s it must be TM_CCOEFF_NORMED (5) or TM_GRADIENT_DIRECTION", method,
                    when);
    GPUFEAT_REQUIRE(CV_MAT_CN(image.type()) != 2, "the image has 2 channels; %s it must have 1, 3 or 4",
                    when);
    GPUFEAT_REQUIRE(CV_MAT_DEPTH(image.type()) == templ.pixels.depth(),
                    "the image is %s and the template %s; they must have one depth",
                    typeToString(image.type()).c_str(), typeToString(templ.pixels.type()).c_str());
    const Size size = image.size();
    GPUFEAT_REQUIRE(std::max(size.width, size.height) <= longestSide,
                    "the image is %dx%d; %s a side can have %d pixels", size.width, size.height, when,
                    longestSide);
    const int narrow = std::min(templ.pixels.cols, templ.pixels.rows);
    GPUFEAT_REQUIRE(
        narrow * minScale >= shortestSide,
        "the template is %dx%d and minScale %g; its smallest match must have sides of %d pixels or more",
        templ.pixels.cols, templ.pixels.rows, minScale, shortestSide);
}

} // namespace cv::gpufeat::impl
