// The promise: a pose that scores 0.02 above minScore is returned, or a better one that overlaps it is.

#include "template_search/rendered_parts.hpp"
#include "template_search/true_scores.hpp"
#include "test_precomp.hpp"

#include <map>
#include <mutex>

namespace opencv_test {
namespace {

struct DrawnSearch {
    std::string description;
    Mat templ;
    Mat mask;
    SceneRecipe ranges;
    Scene scene;
};

DrawnSearch drawSearch(int seed, int largestSide, int across) {
    RNG rng(0x9E3779B97F4A7C15U * (seed + 1));
    const int side = cvRound(16 * std::pow(largestSide / 16.0, rng.uniform(0.0, 1.0)));
    const RenderedPart part = renderedPart(partKinds[seed % partKinds.size()], side, rng);
    DrawnSearch drawn;
    drawn.templ = part.templ;
    const int masking = rng.uniform(0, 2);
    if (masking > 0)
        drawn.mask = widened(part.body, part.kind == "tiles" ? 0 : 4);
    const int ranges = rng.uniform(0, 5);
    const double first = rng.uniform(-170.0, 130.0);
    drawn.ranges = ranges == 0   ? SceneRecipe{{first, first + 20}, {0.9, 1.15}}
                   : ranges == 1 ? SceneRecipe{{first, first + 40}}
                                 : SceneRecipe{{-180, 180}};

    Size size;
    drawn.scene.truth =
        posesOnGrid(part.templ.size(), side > 200 ? std::min(across, 2) : across, drawn.ranges, size, rng);
    const bool isCluttered = rng.uniform(0, 2) == 0;
    Mat_<float> light = isCluttered ? clutter(size, rng) : Mat_<float>(size, 55);
    for (const Placement& place : drawn.scene.truth)
        pastePart(light, Mat_<float>(part.templ) * rng.uniform(0.6, 1.1),
                  isCluttered ? drawn.mask : part.body, place);
    const double slope = rng.uniform(0, 2) * rng.uniform(0.0, 0.6);
    const double noise = rng.uniform(0, 3) * 4;
    drawn.scene.image = photographed(light, slope, side * 0.7, noise, rng);
    drawn.description = format("seed %d, %s %s of %dx%d, ranges %d%s, light %.2f, noise %g", seed,
                               masking ? "masked" : "plain", part.kind.c_str(), part.templ.cols,
                               part.templ.rows, ranges, isCluttered ? ", clutter" : "", slope, noise);
    return drawn;
}

PromiseTally tallyOf(const DrawnSearch& drawn, bool isExhaustive) {
    const auto finder = finderFor(drawn.ranges);
    Placements found;
    finder->search(drawn.scene.image, drawn.templ, found, drawn.mask);
    const TrueScore score(drawn.scene.image, drawn.templ, drawn.mask);
    Placements known;
    if (isExhaustive)
        known = searchExhaustively(drawn.scene.image, drawn.templ, drawn.mask, drawn.ranges,
                                   finder->getMinScore());
    else
        for (const Placement& place : drawn.scene.truth)
            known.push_back(score.climbedFrom(place, drawn.ranges.angles, drawn.ranges.scales));
    PromiseTally tally;
    tally.add(*finder, found, known, score, drawn.description);
    return tally;
}

/// It allows one pose in a thousand.
void expectPromiseKept(int searches, int largestSide, int across, bool isExhaustive) {
    std::vector<PromiseTally> tallies(searches);
    parallel_for_({0, searches}, [&](const Range& seeds) {
        for (int seed = seeds.start; seed < seeds.end; ++seed)
            tallies[seed] = tallyOf(drawSearch(seed, largestSide, across), isExhaustive);
    });
    PromiseTally all;
    for (const PromiseTally& tally : tallies)
        all.add(tally);
    std::cout << all.examples << "The promise held for " << all.poses - all.broken << " of " << all.poses
              << " poses\n";
    EXPECT_GT(all.poses, searches);
    EXPECT_LE(all.broken, all.poses / 1000);
    EXPECT_LT(all.worstScoreError, 1e-3);
}

TEST(SearchPromise, HoldsAgainstAnExhaustiveSearch) { expectPromiseKept(26, 32, 2, true); }

TEST(SearchPromise, HoldsForRenderedParts) { expectPromiseKept(39, 100, 2, false); }

TEST(SearchPromiseLarge, HoldsAgainstAnExhaustiveSearch) { expectPromiseKept(650, 48, 2, true); }

TEST(SearchPromiseLarge, HoldsForRenderedParts) { expectPromiseKept(1040, 600, 4, false); }

TEST(SearchPromise, ALowerMinScoreOnlyAddsMatches) {
    int compared = 0;
    for (int seed = 100; seed < 113; ++seed) {
        const DrawnSearch drawn = drawSearch(seed, 48, 2);
        const auto finder = finderFor(drawn.ranges);
        Placements strict;
        Placements lenient;
        finder->search(drawn.scene.image, drawn.templ, strict, drawn.mask);
        finder->setMinScore(0.65);
        finder->search(drawn.scene.image, drawn.templ, lenient, drawn.mask);
        for (const Placement& match : strict) {
            const auto isSame = [&](const Placement& other) {
                return overlapOf(match, other) > 0.75 && other.score > match.score - 0.01;
            };
            EXPECT_TRUE(std::any_of(lenient.begin(), lenient.end(), isSame))
                << drawn.description << ", " << match.center;
            ++compared;
        }
    }
    EXPECT_GT(compared, 20);
}

TEST(SearchPromise, HoldsForIconsAtEveryDisplayScale) {
    Mat document(16, 16, CV_8U, 243);
    rectangle(document, Rect(3, 1, 10, 14), 60);
    for (const int y : {5, 8, 11})
        line(document, {5, y}, {10, y}, 60);
    const SceneRecipe ranges{{0, 0}, {1, 2}};
    const auto finder = finderFor(ranges);
    PromiseTally tally;
    for (const int interpolation : {INTER_CUBIC, INTER_LINEAR, INTER_AREA}) {
        Mat screen(90, 250, CV_8U, 243);
        Placements shown;
        for (int i = 0; i < 10; ++i) {
            const int side = 16 + 4 * (i / 2);
            const Rect area(8 + 48 * (i / 2) + i % 2, 5 + 45 * (i % 2), side, side);
            resize(document, screen(area), area.size(), 0, 0, interpolation);
            shown.emplace_back().center = Point2f(area.tl() + area.br() - Point(1, 1)) / 2;
            shown.back().scale = static_cast<float>(side) / 16;
        }
        const TrueScore score(screen, document, Mat());
        for (Placement& place : shown)
            place = score.climbedFrom(place, ranges.angles, ranges.scales);
        Placements found;
        finder->search(screen, document, found);
        tally.add(*finder, found, shown, score, format("interpolation %d", interpolation));
    }
    EXPECT_EQ(tally.poses, 30);
    EXPECT_EQ(tally.examples, "");
}

} // namespace
} // namespace opencv_test
