#include "ops/template_search/pose_plan.hpp"

#include "primitives/pyramid/float_pyramid.hpp"
#include "runtime/require.hpp"

#include <cfloat>

namespace cv::gpufeat::impl {
namespace {

/// How many cells the template's corners move from one angle or scale to the next.
constexpr double cornerStep = 1.5;
/// One group refines a candidate, so a larger template is compared at a reduced size.
constexpr int mostRefinedPixels = 512 * 512;
constexpr int mostSlots = 1 << 27;

double radiansOf(double degrees) { return degrees * CV_PI / 180; }

int nearestLevel(double spacing) { return cvRound(std::log2(spacing)); }

/// Template pixels in a cell.
double coarseSpacing(const TemplateSearchSettings& settings, Size templ) {
    const double forArea = std::sqrt(templ.area()) / settings.coarseSize;
    const double forNarrowSide = 2.5 * std::min(templ.width, templ.height) / settings.coarseSize;
    const double forTile = std::hypot(templ.width, templ.height) / (2 * COARSE_MAX_RADIUS);
    return std::max({std::min(forArea, forNarrowSide), forTile, 1.0, 0.7 / settings.minScale});
}

/// Values at most `longestStep` apart, with every value of the span within half a step of one.
int stepsFor(double span, double longestStep) { return std::max(cvCeil(span / longestStep), 1); }

RefineParams refinementFor(const TemplateSearchSettings& settings, Size image, Size templ, double spacing) {
    RefineParams p{};
    while (templ.area() >> 2 * p.finestLevel > mostRefinedPixels)
        ++p.finestLevel;
    p.firstLevel = std::max({nearestLevel(0.8 * spacing), p.finestLevel, -nearestLevel(settings.minScale)});
    p.templ = floatPyramidOf(templ, p.firstLevel);
    p.image = floatPyramidOf(image, std::max(p.firstLevel + nearestLevel(settings.maxScale), 0));
    const bool isFull = settings.isFullCircle();
    p.range = {isFull ? -FLT_MAX : static_cast<float>(radiansOf(settings.minAngle)),
               isFull ? FLT_MAX : static_cast<float>(radiansOf(settings.maxAngle)),
               static_cast<float>(settings.minScale), static_cast<float>(settings.maxScale)};
    p.minScore = static_cast<float>(settings.minScore);
    return p;
}

} // namespace

PosePlan::PosePlan(const TemplateSearchSettings& settings, Size image, Size templ) {
    const double spacing = coarseSpacing(settings, templ);
    const double reach = std::hypot(templ.width, templ.height) / 2 / spacing;
    const double angleSpan = radiansOf(std::min(settings.maxAngle - settings.minAngle, 360.0));
    turns.spacing = static_cast<float>(spacing);
    turns.radius = std::min(cvFloor(reach), int{COARSE_MAX_RADIUS});
    turns.wordsPerList = (2 * turns.radius + 1) * divUp(2 * turns.radius + 1, 4);
    turns.turns = stepsFor(angleSpan, cornerStep / reach);
    turns.angleStep = static_cast<float>(angleSpan / turns.turns);
    turns.firstAngle = static_cast<float>(radiansOf(settings.minAngle) + angleSpan / turns.turns / 2);
    turns.isFullCircle = settings.isFullCircle();

    const double scaleSpan = std::log(settings.maxScale / settings.minScale);
    const int scales = stepsFor(scaleSpan, cornerStep / reach);
    for (int i = 0; i < scales; ++i) {
        const double scale = settings.minScale * std::exp(scaleSpan * (i + 0.5) / scales);
        const Plane plane{0, cvCeil(image.width / (spacing * scale)),
                          cvCeil(image.height / (spacing * scale))};
        const CoarseParams& pass =
            passes.emplace_back(CoarseParams{turns, plane, static_cast<float>(scale),
                                             static_cast<float>(std::max(0.4 * settings.minScore, 0.1)),
                                             divUp(plane.width, COARSE_INNER), static_cast<unsigned>(slots)});
        const int64 needed = slots + int64{gridOf(pass).x} * gridOf(pass).y * COARSE_TILE_PEAKS;
        GPUFEAT_REQUIRE(
            needed <= mostSlots && int64{plane.width} * plane.height <= INT_MAX,
            "a %dx%d template has too many poses in a %dx%d image (%d angles and %d scales); narrow "
            "the ranges, lower coarseSize, or search the image in parts",
            templ.width, templ.height, image.width, image.height, turns.turns, scales);
        slots = static_cast<int>(needed);
    }

    refinement = refinementFor(settings, image, templ, spacing);
    modelSlices = std::min(divUp(templ.area(), 4 * POSE_THREADS), 64);
    // A part gives peaks at neighbouring scales, and a round one at many angles.
    earlyCandidates = std::min(2048 + 24 * settings.maxMatches * std::min(scales, 3), slots);
    lateCandidates = std::min(64 + 4 * settings.maxMatches, slots);
}

} // namespace cv::gpufeat::impl
