// TemplateSearch without angles and scales.

#include "support/operation_checks.hpp"
#include "template_search/pasted_parts.hpp"

namespace opencv_test {
namespace {

using gpufeat::TemplateSearch;

struct Peak {
    Point place;
    float score;
};

bool isPeak(const Mat_<float>& map, Point place) {
    const Rect around = Rect(place - Point(1, 1), Size(3, 3)) & Rect({}, map.size());
    bool standsOut = map.total() == 1;
    for (int y = around.y; y < around.br().y; ++y) {
        for (int x = around.x; x < around.br().x; ++x) {
            const bool isEarlier = std::pair(y, x) < std::pair(place.y, place.x);
            if (map(y, x) > map(place) || (isEarlier && map(y, x) == map(place)))
                return false;
            standsOut |= map(y, x) < map(place);
        }
    }
    return standsOut;
}

/// The manual's rule, on the host.
std::vector<Peak> expectedPeaks(const TemplateSearch& finder, const Mats& in) {
    Mat_<float> map;
    gpufeat::matchTemplate(in[0], in[1], map, finder.getMethod(), in[2]);
    if (finder.getMethod() == TM_SQDIFF_NORMED)
        std::transform(map.begin(), map.end(), map.begin(), [](float value) { return 1 - value; });
    std::vector<Peak> peaks;
    for (int y = 0; y < map.rows; ++y)
        for (int x = 0; x < map.cols; ++x)
            if (map(y, x) >= static_cast<float>(finder.getMinScore()) && isPeak(map, {x, y}))
                peaks.push_back({{x, y}, map(y, x)});
    std::stable_sort(peaks.begin(), peaks.end(), [](Peak a, Peak b) { return a.score > b.score; });
    std::vector<Peak> kept;
    const Size size = in[1].size();
    for (const Peak peak : peaks)
        if (static_cast<int>(kept.size()) < finder.getMaxMatches() &&
            std::none_of(kept.begin(), kept.end(), [&](Peak better) {
                return (Rect(better.place, size) & Rect(peak.place, size)).area() >
                       finder.getMaxOverlap() * size.area();
            }))
            kept.push_back(peak);
    return kept;
}

std::string faultOf(const TemplateSearch& finder, const Mats& in, const Placements& found) {
    const std::vector<Peak> expected = expectedPeaks(finder, in);
    if (found.size() != expected.size())
        return format("there are %zu matches instead of %zu", found.size(), expected.size());
    for (size_t i = 0; i < found.size(); ++i) {
        const Point2f offset =
            found[i].center - Point2f(expected[i].place) - Point2f(Size2f(in[1].size() - Size(1, 1))) / 2;
        if (!(std::abs(offset.x) <= 1 && std::abs(offset.y) <= 1) || found[i].score != expected[i].score ||
            found[i].angle != 0 || found[i].scale != 1)
            return format("match %zu is (%g, %g) from its peak, and scores %.9g for %.9g", i, offset.x,
                          offset.y, found[i].score, expected[i].score);
    }
    return {};
}

Trial drawSearch(Size size, RNG& rng) {
    const bool isHuge = size.area() > 1000000;
    const int type = isHuge ? CV_8UC1 : oneOf(rng, {CV_8UC1, CV_8UC1, CV_8UC3, CV_16UC1, CV_32FC1, CV_32FC4});
    Mat image(size, type);
    rng.fill(image, RNG::UNIFORM, Scalar::all(0), Scalar::all(256));
    const Size side{std::min(rng.uniform(4, 10), size.width), std::min(rng.uniform(4, 10), size.height)};
    const Mat templ = image(Rect(Point(size - side), side)).clone();
    // Without a mask, a fourth channel would be taken for one.
    const bool isMasked = rng.uniform(0, 4) == 0 || CV_MAT_CN(type) == 4;
    const Mat mask = !isHuge && isMasked ? Mat(noiseImage(side, 3) > 60) : Mat();
    const auto finder =
        TemplateSearch::create(oneOf(rng, {1, 7, 300, 1000}), isHuge ? 0.7 : oneOf(rng, {0.01, 0.4}),
                               oneOf(rng, {0.0, 0.25, 0.5, 1.0}));
    if (!isHuge)
        finder->setMethod(
            oneOf(rng, {TM_CCOEFF_NORMED, TM_CCOEFF_NORMED, TM_CCORR_NORMED, TM_SQDIFF_NORMED}));
    Trial trial = searchTrial(finder, image, templ, mask);
    trial.description = format("%s, %dx%d, method %d, %d matches", typeToString(type).c_str(), side.width,
                               side.height, finder->getMethod(), finder->getMaxMatches());
    trial.judge = [=](const Mats& in, const Mats& out) -> std::string {
        const Placements found = placementsOf(out[0], out[1]);
        const Mat unused = out[0].rowRange(static_cast<int>(found.size()), finder->getMaxMatches());
        return unused.empty() || countNonZero(unused) == 0 ? faultOf(*finder, in, found)
                                                           : "unused rows are not 0";
    };
    return trial;
}

GPUFEAT_TEST_OPERATION(PeakSearch, drawSearch)

Placements searched(const Ptr<TemplateSearch>& finder, InputArray image, InputArray templ) {
    Placements found(3);
    finder->search(image, templ, found);
    return found;
}

TEST(PeakSearch, FindsPastedPartsToAQuarterOfAPixel) {
    RNG rng(1);
    for (const int flags : {IMREAD_GRAYSCALE, IMREAD_COLOR}) {
        const Mat part = sampleImage("baboon.jpg", flags)(Rect(150, 40, 48, 36));
        const Scene scene = pasteParts(mosaic("small", flags)(Rect(0, 0, 400, 300)), part, Mat(), {}, rng);
        ASSERT_EQ(scene.truth.size(), 20U);
        forEachContainer([&](auto kind) {
            const Placements found =
                searched(TemplateSearch::create(), copyAs(kind, scene.image), copyAs(kind, part));
            EXPECT_EQ(Agreement(found, scene.truth).fault(), "");
            EXPECT_EQ(found.at(0).box().size, Size2f(48, 36));
        });
    }
}

TEST(PeakSearch, OrdersThousandsOfEqualMatchesByRowAndColumn) {
    const Mat image = dotGrid({260, 200});
    const Mat dot = image(Rect(2, 2, 4, 4));
    for (const int most : {700, 10000}) {
        const auto finder = TemplateSearch::create(most, 0.9, 0);
        const Placements found = searched(finder, image, dot);
        EXPECT_EQ(found.size(), std::min<size_t>(most, size_t{64} * 49));
        EXPECT_EQ(faultOf(*finder, {image, dot, Mat()}, found), "");
    }
}

TEST(PeakSearch, FindsNothingInOrWithAFlatImage) {
    const Mat flat(40, 50, CV_8U, 90);
    const Mat noise = noiseImage(flat.size());
    const Rect cut(5, 5, 9, 9);
    EXPECT_TRUE(searched(TemplateSearch::create(), flat, noise(cut)).empty());
    EXPECT_TRUE(searched(TemplateSearch::create(), noise, flat(cut)).empty());
    EXPECT_EQ(searched(TemplateSearch::create(), noise, noise).at(0).center, Point2f(24.5F, 19.5F));
}

TEST(SearchSettings, AreRefusedWhenSenselessAndThenKept) {
    const auto finder = TemplateSearch::create(5, 0.7, 0.2);
    finder->setAngleRange(-10, 20);
    EXPECT_TRUE(refuses([] { TemplateSearch::create(0); }, {"maxMatches is 0"}));
    EXPECT_TRUE(refuses([&] { finder->setMaxMatches(10001); }, {"maxMatches", "10000"}));
    EXPECT_TRUE(refuses([&] { finder->setMinScore(80); }, {"minScore is 80"}));
    EXPECT_TRUE(refuses([&] { finder->setMaxOverlap(NAN); }, {"maxOverlap"}));
    EXPECT_TRUE(refuses([&] { finder->setAngleRange(30, -30); }, {"maxAngle is -30"}));
    EXPECT_TRUE(refuses([&] { finder->setScaleRange(0, 1); }, {"minScale is 0"}));
    EXPECT_TRUE(refuses([&] { finder->setCoarseSize(100); }, {"coarseSize"}));
    EXPECT_TRUE(refuses([&] { finder->setMethod(TM_SQDIFF); }, {"method is 0"}));
    EXPECT_EQ(finder->getAngleRange(), Vec2d(-10, 20));
    EXPECT_EQ(finder->getMinScore(), 0.7);
}

TEST(SearchSettings, SurviveAFile) {
    const auto saved = TemplateSearch::create(5, 0.7, 0.2);
    saved->setAngleRange(-10, 20);
    saved->setScaleRange(0.5, 2);
    saved->setCoarseSize(30);
    saved->setMethod(gpufeat::TM_GRADIENT_DIRECTION);
    saved->setPolarity(gpufeat::POLARITY_IGNORED_LOCALLY);
    saved->setMinContrast(7.5);
    saved->setFindCutParts(true);
    FileStorage written(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    saved->write(written);
    const FileStorage file(written.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY);
    const auto loaded = TemplateSearch::create();
    loaded->read(file.root());
    const auto fieldsOf = [](const TemplateSearch& finder) {
        return std::tuple(finder.getMaxMatches(), finder.getMinScore(), finder.getMaxOverlap(),
                          finder.getAngleRange(), finder.getScaleRange(), finder.getCoarseSize(),
                          finder.getMethod(), finder.getPolarity(), finder.getMinContrast(),
                          finder.getFindCutParts());
    };
    EXPECT_TRUE(fieldsOf(*loaded) == fieldsOf(*saved));
}

TEST(PeakSearch, RefusesWhatItCannotSearch) {
    const auto finder = TemplateSearch::create();
    const Mat image = noiseImage({30, 20});
    Mat rows;
    EXPECT_TRUE(refuses([&] { searched(finder, image, noiseImage({31, 5})); }, {"31x5", "30x20"}));
    EXPECT_TRUE(refuses([&] { searched(finder, image, noiseImage({5, 5}, 1, CV_16UC1)); }, {"CV_16UC1"}));
    EXPECT_TRUE(refuses([&] { searched(finder, Mat(), image); }, {"image is empty"}));
    EXPECT_TRUE(refuses([&] { finder->searchAsync(image, image, rows, noArray()); }, {"two matrices"}));
    EXPECT_TRUE(refuses([&] { finder->searchAsync(image, image, rows, rows); }, {"two matrices"}));
}

} // namespace
} // namespace opencv_test
