#include "ops/template_search/settings.hpp"

#include "ops/templates/score_checks.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

void requireWithin(const char* name, double value, double lowest, double highest) {
    GPUFEAT_REQUIRE(value >= lowest && value <= highest, "%s is %g; it must be from %g to %g", name, value,
                    lowest, highest);
}

void checkForPoses(const TemplateSearchSettings& settings, const Array& image, Size templ,
                   const Array& mask) {
    constexpr int longestSide = 1 << 17; // a float then holds a position to a hundredth of a pixel
    constexpr int shortestSide = 8;
    constexpr int longestAspect = 24;
    constexpr int largestTemplate = 1 << 28;
    const char* when = "with a range of angles or scales";
    GPUFEAT_REQUIRE(settings.method == TM_CCOEFF_NORMED, "method is %d; %s it must be TM_CCOEFF_NORMED (5)",
                    settings.method, when);
    GPUFEAT_REQUIRE(CV_MAT_CN(image.type()) != 2, "the image has 2 channels; %s it must have 1, 3 or 4",
                    when);
    GPUFEAT_REQUIRE(mask.empty() || mask.type() == CV_8UC1, "the mask is %s; %s it must be CV_8UC1",
                    typeToString(mask.type()).c_str(), when);
    const Size size = image.size();
    GPUFEAT_REQUIRE(std::max(size.width, size.height) <= longestSide,
                    "the image is %dx%d; %s a side can have %d pixels", size.width, size.height, when,
                    longestSide);
    const auto [narrow, wide] = std::minmax(templ.width, templ.height);
    GPUFEAT_REQUIRE(
        narrow * std::min(settings.minScale, 1.0) >= shortestSide,
        "the template is %dx%d and minScale %g; %s both it and its smallest match must have sides "
        "of %d pixels or more",
        templ.width, templ.height, settings.minScale, when, shortestSide);
    GPUFEAT_REQUIRE(wide <= longestAspect * narrow && templ.area() <= largestTemplate,
                    "the template is %dx%d; %s one side can be %d times the other, and it can have %d pixels",
                    templ.width, templ.height, when, longestAspect, largestTemplate);
    GPUFEAT_REQUIRE(
        narrow * settings.minScale <= std::min(size.width, size.height),
        "the template is %dx%d, minScale %g and the image %dx%d; the smallest match must fit in the "
        "image",
        templ.width, templ.height, settings.minScale, size.width, size.height);
}

} // namespace

void TemplateSearchSettings::checkEach() const {
    requireInRange("maxMatches", maxMatches, 1, 10000);
    requireWithin("minScore", minScore, -1, 1);
    requireWithin("maxOverlap", maxOverlap, 0, 1);
    requireWithin("minAngle", minAngle, -360, 360);
    requireWithin("maxAngle", maxAngle, minAngle, 360);
    requireWithin("minScale", minScale, 0.1, 10);
    requireWithin("maxScale", maxScale, minScale, 10);
    requireInRange("coarseSize", coarseSize, 12, 48);
    GPUFEAT_REQUIRE(
        method == TM_SQDIFF_NORMED || method == TM_CCORR_NORMED || method == TM_CCOEFF_NORMED,
        "method is %d; it must be TM_SQDIFF_NORMED (1), TM_CCORR_NORMED (3) or TM_CCOEFF_NORMED (5)", method);
}

void TemplateSearchSettings::checkCall(const Array& image, const Array& templ, const Array& mask) const {
    checkCorrelatable(image.size(), image.type(), "the image");
    checkTemplate(templ, mask);
    // A turned or shrunken template may fit where an upright one does not.
    const bool needNotFit = searchesPoses();
    checkTemplateAgainst(image, templ, needNotFit);
    if (searchesPoses())
        checkForPoses(*this, image, templ.size(), mask);
}

} // namespace cv::gpufeat::impl
