// TemplateSearch over angles and scales.

#include "support/operation_checks.hpp"
#include "support/overrides.hpp"
#include "support/trial_runs.hpp"
#include "template_search/true_scores.hpp"

namespace opencv_test {
namespace {

using gpufeat::TemplateMatch;
using gpufeat::TemplateSearch;

const Vec2d fullCircle(-180, 180);

Placements searched(const Ptr<TemplateSearch>& finder, InputArray image, InputArray templ,
                    InputArray mask = noArray()) {
    Placements found;
    finder->search(image, templ, found, mask);
    return found;
}

Mat cutOf(const char* photograph, Rect area, int flags = IMREAD_GRAYSCALE) {
    return sampleImage(photograph, flags)(area).clone();
}

Mat eyePart(int flags = IMREAD_GRAYSCALE) { return cutOf("baboon.jpg", {140, 30, 72, 56}, flags); }

Mat smallBackground(int flags = IMREAD_GRAYSCALE) {
    return cutOf("building.jpg", {200, 200, 330, 240}, flags);
}

std::string faultInScene(const Mat& background, const Mat& part, const Mat& mask, const SceneRecipe& recipe,
                         double period = 360) {
    RNG rng(7);
    const Scene scene = pasteParts(background, part, mask, recipe, rng);
    if (scene.truth.empty())
        return "the scene has no parts";
    return Agreement(searched(finderFor(recipe), scene.image, part, mask), scene.truth, period).fault();
}

/// One part in the last corner of noise, which is at least large enough for it.
Trial drawSearch(Size size, RNG& rng) {
    const bool isHuge = size.area() > 1000000;
    const int type = isHuge ? CV_8UC1 : oneOf(rng, {CV_8UC1, CV_8UC3, CV_16UC1, CV_16SC4, CV_32FC1});
    const Size side{rng.uniform(28, 38), rng.uniform(28, 38)};
    Mat templ;
    resize(noiseImage(side / 4, rng.uniform(1, 999), CV_32FC(CV_MAT_CN(type))), templ, side, 0, 0,
           INTER_CUBIC);
    templ.convertTo(templ, type);
    Mat mask;
    if (templ.channels() == 4)
        insertChannel(Mat(side, templ.depth(), 255), templ, 3);
    if (rng.uniform(0, 3) == 0) {
        mask = Mat::ones(side, CV_8U);
        mask(Rect(0, 0, 12, 9)) = 0;
    }
    const double angle = rng.uniform(-340.0, 340.0);
    const SceneRecipe recipe{{angle - oneOf(rng, {0, 5, 12}), angle}, {oneOf(rng, {0.9, 1.1}), 1.1}};
    Mat image = noiseImage({std::max(size.width, 64), std::max(size.height, 64)}, 1, type);
    TemplateMatch place;
    place.center = Point2f(Size2f(image.size())) - Point2f{rng.uniform(31.F, 33.F), rng.uniform(31.F, 33.F)};
    place.angle = static_cast<float>(rng.uniform(recipe.angles[0], recipe.angles[1]));
    place.scale = static_cast<float>(rng.uniform(recipe.scales[0], recipe.scales[1]));
    place.size = Size2f(side) * place.scale;
    pastePart(image, templ, mask, place);

    const auto finder = finderFor(recipe);
    finder->setCoarseSize(12);
    finder->setMaxMatches(2);
    Trial trial = searchTrial(finder, image, templ, mask);
    trial.description =
        format("%s, %dx%d at %g degrees", typeToString(type).c_str(), side.width, side.height, place.angle);
    trial.judge = [=](const Mats& in, const Mats& out) {
        const Placements found = placementsOf(out[0], out[1]);
        if (std::string fault = Agreement(found, {place}).fault(); !fault.empty())
            return fault;
        const double expected = TrueScore(in[0], in[1], in[2]).at(found[0], true);
        return std::abs(found[0].score - expected) < 2e-4
                   ? std::string()
                   : format("the score is %g instead of %g", found[0].score, expected);
    };
    return trial;
}

GPUFEAT_TEST_OPERATION(PoseSearch, drawSearch)

TEST(PoseSearch, FindsPartsAtAnyAngle) {
    EXPECT_EQ(faultInScene(mosaic("small"), samplePart({100, 100}), Mat(), {fullCircle}), "");
    EXPECT_EQ(faultInScene(smallBackground(IMREAD_COLOR), eyePart(IMREAD_COLOR), Mat(), {{0, 360}}), "");
}

TEST(PoseSearch, FindsPartsFromHalfToTwiceTheSize) {
    EXPECT_EQ(faultInScene(mosaic("small"), eyePart(), Mat(), {{-8, 8}, {0.5, 2}}), "");
}

// Several groups share each seed of these.
TEST(PoseSearch, FindsLargeParts) {
    EXPECT_EQ(
        faultInScene(mosaic("small", IMREAD_COLOR), samplePart({160, 160}, IMREAD_COLOR), Mat(), {{-9, 9}}),
        "");
}

TEST(PoseSearch, FindsALongThinPart) {
    EXPECT_EQ(faultInScene(mosaic("small"), samplePart({200, 24}), Mat(), {{-20, 20}}), "");
}

TEST(PoseSearch, IgnoresWhatTheMaskLeavesOut) {
    Mat part;
    eyePart().convertTo(part, CV_32F);
    const Mat mask = patternedMask(part.size()) / 255;
    RNG rng(1);
    const Scene scene = pasteParts(smallBackground(), part, mask, {fullCircle}, rng);
    part.setTo(NAN, mask == 0);
    EXPECT_EQ(Agreement(searched(finderFor({fullCircle}), Mat_<float>(scene.image), part, mask), scene.truth)
                  .fault(),
              "");
}

TEST(PoseSearch, TellsTheTurnOfANearlySymmetricPart) {
    Mat gear(80, 80, CV_8U, 40);
    circle(gear, {40, 40}, 26, 200, FILLED, LINE_AA);
    for (int tooth = 0; tooth < 8; ++tooth)
        ellipse(gear, {40, 40}, {36, 36}, 45 * tooth, 0, 22, 200, FILLED, LINE_AA);
    circle(gear, {56, 40}, 4, 40, FILLED, LINE_AA);
    EXPECT_EQ(faultInScene(smallBackground(), gear, Mat(), {fullCircle}), "");
}

TEST(PoseSearch, FindsEachRoundPartOnce) {
    Mat washer(41, 41, CV_8U, 30);
    circle(washer, {20, 20}, 12, 220, 7, LINE_AA);
    Mat mask = Mat::zeros(washer.size(), CV_8U);
    circle(mask, {20, 20}, 20, 255, FILLED);
    RNG rng(1);
    const Scene scene = pasteParts(smallBackground()(Rect(0, 0, 210, 140)), washer, mask, {fullCircle}, rng);
    const auto finder = finderFor({fullCircle});
    finder->setMaxMatches(static_cast<int>(scene.truth.size()));
    const double anyAngle = 0.1;
    EXPECT_EQ(Agreement(searched(finder, scene.image, washer, mask), scene.truth, anyAngle).fault(), "");
}

TEST(PoseSearch, KeepsToItsRangesAndCount) {
    RNG rng(3);
    const Scene scene = pasteParts(mosaic("small"), eyePart(), Mat(), {{-60, 60}}, rng);
    const auto finder = finderFor({{10, 40}});
    const Placements all = searched(finder, scene.image, eyePart());
    Placements inRange;
    std::copy_if(scene.truth.begin(), scene.truth.end(), std::back_inserter(inRange),
                 [](const TemplateMatch& part) { return part.angle >= 10 && part.angle <= 40; });
    ASSERT_GT(inRange.size(), 3U);
    EXPECT_EQ(Agreement(all, inRange).missed, 0);
    for (size_t i = 0; i < all.size(); ++i)
        EXPECT_TRUE(all[i].angle >= 10 && all[i].angle <= 40 && all[i].scale == 1 && all[i].score >= 0.8F &&
                    (i == 0 || all[i].score <= all[i - 1].score));
    finder->setMaxMatches(3);
    EXPECT_EQ(Agreement(searched(finder, scene.image, eyePart()), {all.begin(), all.begin() + 3}).fault(),
              "");
}

TEST(PoseSearch, SuppressesByTheOverlapOfTurnedOutlines) {
    const Mat part = samplePart({90, 40});
    Placements places(2);
    places[0].center = {70, 70};
    places[0].angle = -20;
    places[1].center = {125, 70};
    places[1].angle = 65;
    Mat image = Mat::zeros(150, 190, CV_8U);
    for (TemplateMatch& place : places) {
        place.size = part.size();
        pastePart(image, part, Mat(), place);
    }
    std::vector<Point2f> common;
    rotatedRectangleIntersection(places[0].box(), places[1].box(), common);
    const double overlap = contourArea(common) / static_cast<double>(part.total());
    ASSERT_GT(overlap, 0.1);
    const auto finder = finderFor({{-30, 70}});
    finder->setMinScore(0.6);
    for (const double allowed : {overlap - 0.01, overlap + 0.01, 1.0}) {
        finder->setMaxOverlap(allowed);
        EXPECT_EQ(searched(finder, image, part).size(), allowed < overlap ? 1U : 2U) << allowed;
    }
}

TEST(PoseSearch, IsAsGoodOnFaintFloatsBesideNan) {
    RNG rng(1);
    const Scene scene = pasteParts(smallBackground(), eyePart(), Mat(), {{-30, 30}}, rng);
    Mat image;
    Mat part;
    scene.image.convertTo(image, CV_32F, 1 / 128.0, 9999);
    eyePart().convertTo(part, CV_32F, 1 / 128.0, 9999);
    image.at<float>(235, 325) = NAN;
    EXPECT_EQ(Agreement(searched(finderFor({{-30, 30}}), image, part), scene.truth).fault(), "");
}

TEST(PoseSearch, FindsNothingWhereThereIsNoWholePart) {
    const auto finder = finderFor({{-10, 10}});
    const Mat photograph = sampleImage("baboon.jpg");
    const Mat flat(100, 100, CV_8U, 77);
    EXPECT_EQ(searched(finder, photograph(Rect(140, 30, 100, 100)), eyePart()).size(), 1U);
    EXPECT_TRUE(searched(finder, photograph(Rect(144, 30, 100, 100)), eyePart()).empty());
    EXPECT_TRUE(searched(finder, smallBackground(), eyePart()).empty());
    finder->setMinScore(-1);
    EXPECT_TRUE(searched(finder, flat, eyePart()).empty());
    EXPECT_TRUE(searched(finder, smallBackground(), flat).empty());
    EXPECT_TRUE(searched(finder, smallBackground(), eyePart(), Mat::zeros(eyePart().size(), CV_8U)).empty());
}

TEST(PoseSearch, RefusesWhatItCannotSearch) {
    const auto finder = finderFor({fullCircle, {0.5, 1}});
    const Mat image = noiseImage({600, 100});
    const Mat templ = noiseImage({20, 20});
    const Mat pairs = noiseImage({20, 20}, 1, CV_8UC2);
    EXPECT_TRUE(refuses([&] { searched(finder, image, noiseImage({7, 20})); }, {"7x20", "4 pixels"}));
    EXPECT_TRUE(refuses([&] { searched(finder, image, noiseImage({9000, 20})); }, {"9000x20", "8192"}));
    EXPECT_TRUE(refuses([&] { searched(finder, image, noiseImage({20, 20}, 1, CV_16U)); }, {"one depth"}));
    EXPECT_TRUE(refuses([&] { searched(finder, Mat(20, 140000, CV_8U, 1), templ); }, {"140000x20"}));
    EXPECT_TRUE(refuses([&] { searched(finder, pairs, pairs); }, {"2 channels"}));
    EXPECT_TRUE(
        refuses([&] { searched(finder, image, templ, Mat::ones(20, 20, CV_32F)); }, {"mask", "CV_8UC1"}));
    finder->setMethod(TM_CCORR_NORMED);
    EXPECT_TRUE(refuses([&] { searched(finder, image, templ); }, {"method is 3"}));
}

TEST(PoseSearch, GivesTheSameBytesWithoutTensorCores) {
    const SceneRecipe recipe{{-50, 30}};
    RNG rng(7);
    const Mat image = pasteParts(smallBackground(), eyePart(), Mat(), recipe, rng).image;
    const auto finder = finderFor(recipe);
    // Most matches are then clutter, which any change of the scan would move.
    finder->setMinScore(0.3);
    finder->setMaxOverlap(0.9);
    Mats usual(2);
    finder->searchAsync(image, eyePart(), usual[0], usual[1]);
    ASSERT_GT(usual[1].at<int>(0), 20);
    const SharedKernelsOnly shared;
    Mats plain(2);
    finder->searchAsync(image, eyePart(), plain[0], plain[1]);
    EXPECT_TRUE(haveSameBytes(usual, plain));
}

TEST(PoseSearch, FindsEveryPartWhenAllOfItsListsOverflow) {
    const SceneRecipe recipe{{-30, 30}, {0.9, 1.1}};
    RNG rng(7);
    const Scene scene = pasteParts(smallBackground(), eyePart(), Mat(), recipe, rng);
    const MostPosesByScore cramped(2);
    Mat rows;
    Mat count;
    finderFor(recipe)->searchAsync(scene.image, eyePart(), rows, count);
    ASSERT_GT(scene.truth.size(), 2U);
    EXPECT_EQ(Agreement(placementsOf(rows, count), scene.truth).fault(), "");
}

// Each place along the clean edge scores more than the noisy one does.
TEST(PoseSearch, DoesNotLetALongEdgeCrowdOutAFainterOne) {
    const Mat edge = (Mat_<uchar>(1, 2) << 60, 180);
    const auto edgeOf = [&](Size size) {
        Mat stretched;
        resize(edge, stretched, size, 0, 0, INTER_NEAREST);
        return stretched;
    };
    Mat image(3000, 100, CV_8U, 180);
    edgeOf({40, image.rows}).copyTo(image.colRange(0, 40));
    const Rect faint(70, 100, 20, 20);
    addWeighted(edgeOf(faint.size()), 1, noiseImage(faint.size()), 0.3, -38, image(faint));
    const auto finder = TemplateSearch::create(500, 0.85, 0);
    finder->setAngleRange(-1, 1);
    const MostPosesByScore cramped(1000);
    Mat rows;
    Mat count;
    finder->searchAsync(image, edgeOf({16, 16}), rows, count);
    const Placements found = placementsOf(rows, count);
    ASSERT_GT(found.size(), 80U);
    EXPECT_TRUE(faint.contains(found.back().center)) << found.back().center;
}

// A template this thin has so many regions in the image that the lists must hash them.
TEST(PoseSearch, DoesNotLetABarCrowdOutAFainterOneAcrossIt) {
    const auto barOf = [](Size size, int brightness) {
        Mat bar(size, CV_8U, Scalar(0));
        bar(Rect({4, 4}, size - Size(8, 8))) = brightness;
        return bar;
    };
    Mat image(480, 640, CV_8U, Scalar(0));
    const Mat part = barOf({80, 12}, 200);
    image(Rect(261, 195, 80, 12)) += part;
    image(Rect(295, 161, 12, 80)) += barOf({12, 80}, 100);
    const auto finder = TemplateSearch::create(10, 0.7, 0.7);
    finder->setAngleRange(-10, 100);
    const auto search = [&] {
        Mats found(2);
        finder->searchAsync(image, part, found[0], found[1]);
        return found;
    };
    const auto placements = [&] {
        const Mats found = search();
        return placementsOf(found[0], found[1]);
    };
    const Placements all = placements();
    ASSERT_EQ(all.size(), 2U);
    const MostPosesByScore cramped(2);
    const Placements kept = placements();
    ASSERT_EQ(kept.size(), 2U);
    EXPECT_NEAR(kept[1].angle, 90, 0.5);
    EXPECT_LT(cv::norm(kept[1].center - all[1].center), 0.1);

    // What got into a full table depends on timing, so it must not count.
    const auto withTablesOf = [&](int regions) {
        const MostHashedRegions most(regions);
        Mats found = search();
        EXPECT_GT(found[1].at<int>(0), 0);
        return found;
    };
    EXPECT_TRUE(haveSameBytes(withTablesOf(3), withTablesOf(0)));
}

// Without the mask, the background beside some of these parts outweighs them.
TEST(PoseSearchLarge, FindsAFaintEdgeWhoseRimIsMaskedOut) {
    const Mat part = cutOf("basketball1.png", {170, 293, 64, 64});
    Mat mask = Mat::zeros(part.size(), CV_8U);
    mask(Rect(4, 4, 56, 56)) = 1;
    const SceneRecipe recipe{fullCircle, {0.8, 1.25}};
    RNG rng(2);
    const Scene scene = pasteParts(mosaic("small"), part, Mat(), recipe, rng);
    ASSERT_GT(scene.truth.size(), 10U);
    EXPECT_EQ(Agreement(searched(finderFor(recipe), scene.image, part, mask), scene.truth).missed, 0);
    Mat rows;
    Mat count;
    finderFor(recipe)->searchAsync(scene.image, part, rows, count, mask);
    EXPECT_EQ(Agreement(placementsOf(rows, count), scene.truth).missed, 0);
}

TEST(PoseSearchLarge, FindsPartsOfEverySize) {
    const Mat background = mosaic("hd");
    for (const Size size : {Size(40, 40), Size(200, 200), Size(600, 60), Size(720, 560)})
        EXPECT_EQ(faultInScene(background, samplePart(size), Mat(), {fullCircle, {0.9, 1.1}, 10}), "")
            << size;
}

} // namespace
} // namespace opencv_test
