// TM_GRADIENT_DIRECTION.

#include "support/operation_checks.hpp"
#include "template_search/rendered_parts.hpp"

namespace opencv_test {
namespace {

using gpufeat::TemplateMatch;

Ptr<gpufeat::TemplateSearch> edgeFinder(const SceneRecipe& ranges, double minScore) {
    auto finder = finderFor(ranges);
    finder->setMethod(gpufeat::TM_GRADIENT_DIRECTION);
    finder->setMinScore(minScore);
    return finder;
}

Ptr<gpufeat::TemplateSearch> finderThatAllows(Trouble trouble) {
    // Without signs, any direction scores 0.64 on average.
    auto finder = edgeFinder({{-180, 180}}, trouble == Trouble::reversedInPlaces ? 0.88 : 0.62);
    finder->setPolarity(trouble == Trouble::reversed           ? gpufeat::POLARITY_IGNORED_GLOBALLY
                        : trouble == Trouble::reversedInPlaces ? gpufeat::POLARITY_IGNORED_LOCALLY
                                                               : gpufeat::POLARITY_KEPT);
    finder->setFindCutParts(trouble == Trouble::cut);
    return finder;
}

Placements searched(const Ptr<gpufeat::TemplateSearch>& finder, const Mat& image, const Mat& templ) {
    Placements found;
    finder->search(image, templ, found);
    return found;
}

struct Findings {
    int parts = 0;
    int invented = 0;
    std::vector<double> distances;
    std::vector<double> angles;
};

Findings findingsOf(Trouble trouble, int seed, int across) {
    RNG rng(0x9E3779B97F4A7C15U * (seed + 1));
    const std::string kind = std::vector<std::string>{"bracket", "text", "tiles", "gear"}[seed % 4];
    const RenderedPart part = renderedPart(kind, rng.uniform(80, across > 2 ? 200 : 100), rng);
    const Scene scene = troubledScene(part, trouble, across, rng);
    const Placements found = searched(finderThatAllows(trouble), scene.image, part.templ);
    Findings findings{static_cast<int>(scene.truth.size()), static_cast<int>(found.size()), {}, {}};
    for (const TemplateMatch& truth : scene.truth) {
        const auto match = std::find_if(found.begin(), found.end(), [&](const auto& one) {
            return cv::norm(one.center - truth.center) < 2;
        });
        if (match == found.end())
            continue;
        --findings.invented;
        findings.distances.push_back(cv::norm(match->center - truth.center));
        findings.angles.push_back(std::abs(std::remainder(match->angle - truth.angle, 360)));
    }
    return findings;
}

double medianOf(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values.empty() ? INFINITY : values[values.size() / 2];
}

void expectTroubledPartsFound(int scenes, int across) {
    for (const Trouble trouble : {Trouble::none, Trouble::hidden, Trouble::reversed,
                                  Trouble::reversedInPlaces, Trouble::shadow, Trouble::cut}) {
        std::vector<Findings> ofScenes(scenes);
        parallel_for_({0, scenes}, [&](const Range& seeds) {
            for (int seed = seeds.start; seed < seeds.end; ++seed)
                ofScenes[seed] = findingsOf(trouble, seed, across);
        });
        Findings all;
        for (const Findings& some : ofScenes) {
            all.parts += some.parts;
            all.invented += some.invented;
            all.distances.insert(all.distances.end(), some.distances.begin(), some.distances.end());
            all.angles.insert(all.angles.end(), some.angles.begin(), some.angles.end());
        }
        std::cout << format("Trouble %d: %zu of %d found, %d invented; medians %.3f px and %.3f degrees\n",
                            static_cast<int>(trouble), all.distances.size(), all.parts, all.invented,
                            medianOf(all.distances), medianOf(all.angles));
        EXPECT_GE(static_cast<double>(all.distances.size()), 0.99 * all.parts);
        EXPECT_EQ(all.invented, 0);
        EXPECT_LT(medianOf(all.distances), 0.1);
        EXPECT_LT(medianOf(all.angles), 0.1);
    }
}

TEST(EdgeSearch, FindsPartsThatAreHiddenReversedShadedOrCut) { expectTroubledPartsFound(4, 2); }

TEST(EdgeSearchLarge, FindsPartsThatAreHiddenReversedShadedOrCut) { expectTroubledPartsFound(100, 4); }

TEST(EdgeSearch, AllowsOnlyWhatItIsToldTo) {
    RNG rng(1);
    const RenderedPart part = renderedPart("text", 60, rng);
    for (const auto& [trouble, allowed] :
         {std::pair(Trouble::reversed, Trouble::none), std::pair(Trouble::cut, Trouble::none),
          std::pair(Trouble::reversedInPlaces, Trouble::reversed)})
        EXPECT_TRUE(
            searched(finderThatAllows(allowed), troubledScene(part, trouble, 2, rng).image, part.templ)
                .empty());

    Mat faint(120, 200, CV_8U, 111);
    part.templ.convertTo(faint(Rect({20, 30}, part.templ.size())), CV_8U, 0.2, 100);
    const auto finder = edgeFinder({}, 0.8);
    for (const double minContrast : {0.0, 5.0, 30.0}) {
        finder->setMinContrast(minContrast);
        EXPECT_EQ(searched(finder, faint, part.templ).size(), minContrast < 28 ? 1U : 0U) << minContrast;
    }
}

TEST(EdgeSearch, ScoresTheShareOfTheOutlineThatIsThere) {
    Mat square(60, 60, CV_8U, 40);
    square(Rect(10, 10, 40, 40)) = 200;
    Mat image(100, 140, CV_8U, 40);
    image(Rect(40, 30, 40, 40)) = 200;
    const auto finder = edgeFinder({}, 0.7);
    ASSERT_EQ(searched(finder, image, square).size(), 1U);
    EXPECT_NEAR(searched(finder, image, square)[0].score, 1, 0.01);
    image(Rect(80, 30, 60, 40)) = 200; // which takes away one side of four
    const Placements found = searched(finder, image, square);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_NEAR(found[0].score, 0.75, 0.02);
    EXPECT_LT(cv::norm(found[0].center - Point2f(59.5F, 49.5F)), 0.05);
}

/// One part in the last corner of a flat image, which is at least large enough for it.
Trial drawEdgeSearch(Size size, RNG& rng) {
    const int type =
        size.area() > 1000000 ? CV_8UC1 : oneOf(rng, {CV_8UC1, CV_8UC3, CV_16UC1, CV_16SC4, CV_32FC1});
    const RenderedPart part = renderedPart("bracket", rng.uniform(34, 40), rng);
    Mat templ;
    merge(Mats(CV_MAT_CN(type), part.templ), templ);
    templ.convertTo(templ, type);
    const Mat mask = CV_MAT_CN(type) == 4 || rng.uniform(0, 2) ? widened(part.body, 3) : Mat();
    const double angle = rng.uniform(-340.0, 340.0);
    const SceneRecipe ranges{{angle - oneOf(rng, {0, 12}), angle}, {oneOf(rng, {0.95, 1.05}), 1.05}};
    Mat image(std::max(size.height, 72), std::max(size.width, 72), type, Scalar::all(55));
    TemplateMatch place;
    place.center = Point2f(Size2f(image.size())) - Point2f{rng.uniform(35.F, 37.F), rng.uniform(35.F, 37.F)};
    place.angle = static_cast<float>(rng.uniform(ranges.angles[0], ranges.angles[1]));
    place.scale = static_cast<float>(rng.uniform(ranges.scales[0], ranges.scales[1]));
    place.size = Size2f(templ.size()) * place.scale;
    pastePart(image, templ, Mat(), place);

    const auto finder = edgeFinder(ranges, 0.9);
    finder->setMaxMatches(2);
    finder->setPolarity(static_cast<gpufeat::Polarity>(rng.uniform(0, 3)));
    Trial trial = searchTrial(finder, image, templ, mask);
    trial.description = format("%s at %g degrees", typeToString(type).c_str(), place.angle);
    trial.judge = [=](const Mats& /*in*/, const Mats& out) {
        return Agreement(placementsOf(out[0], out[1]), {place}).fault();
    };
    return trial;
}

GPUFEAT_TEST_OPERATION(EdgeSearch, drawEdgeSearch)

} // namespace
} // namespace opencv_test
