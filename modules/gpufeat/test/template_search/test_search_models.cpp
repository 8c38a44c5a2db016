// Models, colour and alpha.

#include "template_search/rendered_parts.hpp"
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using gpufeat::TemplateMatch;
using gpufeat::TemplateModel;
using Models = std::vector<Ptr<TemplateModel>>;

class ModelSearch : public testing::Test {
protected:
    ModelSearch() {
        RNG rng(1);
        for (const char* kind : {"bracket", "text"}) {
            const RenderedPart part = renderedPart(kind, 44, rng);
            models.push_back(TemplateModel::create(part.templ, widened(part.body, 3)));
            for (const float y : {60.F, 170.F}) {
                TemplateMatch& place = truth.emplace_back();
                place.model = static_cast<int>(models.size()) - 1;
                place.center = {60.3F + 110.F * static_cast<float>(place.model), y};
                place.angle = y - 100;
                place.size = part.templ.size();
                pastePart(image, part.templ, Mat(), place);
            }
        }
    }

    Placements searched(const Models& sought, const Rect& region = Rect()) const {
        Placements found;
        finder->searchModels(image, sought, found, region);
        return found;
    }

    Mat image{230, 240, CV_8U, Scalar(55)};
    Models models;
    Placements truth;
    Ptr<gpufeat::TemplateSearch> finder = finderFor({{-90, 90}});
};

TEST_F(ModelSearch, FindsSeveralModelsAndTheirOrigins) {
    models[0]->setOrigin({-10, 4});
    for (const int method : {int{TM_CCOEFF_NORMED}, int{gpufeat::TM_GRADIENT_DIRECTION}}) {
        finder->setMethod(method);
        const Placements found = searched(models);
        ASSERT_EQ(Agreement(found, truth).fault(), "");
        for (const TemplateMatch& match : found) {
            EXPECT_EQ(match.model, match.center.x > 120);
            const Ptr<TemplateModel>& model = models[match.model];
            EXPECT_EQ(Size(match.size), model->getSize());
            const Vec3d origin(model->getOrigin().x, model->getOrigin().y, 1);
            EXPECT_LT(cv::norm(Point2d(mappingOf(match, model->getSize()) * origin) - Point2d(match.origin)),
                      1e-3);
        }
        Mat rows;
        Mat count;
        finder->searchModelsAsync(image, models, rows, count);
        ASSERT_EQ(count.at<int>(0), 4);
        EXPECT_EQ(rows.at<float>(3, gpufeat::MODEL_MATCH_ORIGIN_Y), found[3].origin.y);
        EXPECT_EQ(countNonZero(rows.rowRange(4, rows.rows)), 0);
    }
}

TEST_F(ModelSearch, KeepsTheBetterOfTwoModelsInOnePlace) {
    RNG rng(1);
    Mat worn = renderedPart("bracket", 44, rng).templ;
    worn(Rect(3, 3, 8, 8)) = 55;
    const Placements found = searched({TemplateModel::create(worn), models[0]});
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].model + found[1].model, 2);
}

TEST_F(ModelSearch, KeepsToARegion) {
    EXPECT_EQ(Agreement(searched(models, {105, 110, 500, 500}), {truth[3]}).fault(), "");
    EXPECT_TRUE(refuses([&] { searched(models, {300, 0, 10, 10}); }, {"region", "240x230"}));
}

TEST_F(ModelSearch, AModelSurvivesAFile) {
    models[1]->setOrigin({1.25F, -7});
    const std::string path = tempfile(".yml");
    models[1]->save(path);
    const Ptr<TemplateModel> loaded = TemplateModel::create();
    EXPECT_TRUE(refuses([&] { searched({models[0], loaded}); }, {"model 1 is empty"}));
    loaded->read(FileStorage(path, FileStorage::READ).root());
    finder->save(path);
    EXPECT_TRUE(
        refuses([&] { loaded->read(FileStorage(path, FileStorage::READ).root()); }, {"no TemplateModel"}));
    std::remove(path.c_str());
    const Placements expected = searched({models[1]});
    const Placements found = searched({loaded});
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[1].origin, expected[1].origin);
    EXPECT_EQ(found[1].score, expected[1].score);
    EXPECT_TRUE(refuses([&] { searched({}); }, {"models is empty"}));
    EXPECT_TRUE(refuses([&] { searched({nullptr}); }, {"model 0"}));
}

TEST(ColourSearch, ARedLampDoesNotMatchAGreenOne) {
    for (const Scalar& ground : {Scalar::all(20), Scalar::all(240)}) {
        Mat panel(70, 200, CV_8UC3, ground);
        const Scalar lamps[] = {{30, 200, 30}, {30, 30, 220}, {220, 60, 30}};
        for (int i = 0; i < 3; ++i)
            circle(panel, {35 + 60 * i, 35}, 14, lamps[i], FILLED, LINE_AA);
        Placements found;
        finderFor({{0, 0}, {0.8, 1.25}})->search(panel, panel(Rect(75, 15, 41, 41)), found);
        ASSERT_EQ(found.size(), 1U);
        EXPECT_LT(cv::norm(found[0].center - Point2f(95, 35)), 0.1);
    }
}

/// Blends an icon into a screen.
void show(const Mat& icon, Point corner, Mat& screen) {
    for (int y = 0; y < icon.rows; ++y)
        for (int x = 0; x < icon.cols; ++x) {
            const auto& pixel = icon.at<Vec4b>(y, x);
            auto& under = screen.at<Vec3b>(corner + Point(x, y));
            under = Vec3d(pixel[0], pixel[1], pixel[2]) * (pixel[3] / 255.0) +
                    Vec3d(under) * (1 - pixel[3] / 255.0);
        }
}

TEST(ColourSearch, AlphaIsTheMask) {
    Mat logo;
    resize(sampleImage("opencv-logo.png", IMREAD_UNCHANGED), logo, {48, 60}, 0, 0, INTER_AREA);
    Mat screen = sampleImage("fruits.jpg", IMREAD_COLOR)(Rect(100, 100, 200, 160)).clone();
    show(logo, {70, 50}, screen);
    Mat withAlpha;
    cvtColor(screen, withAlpha, COLOR_BGR2BGRA);
    for (const double range : {0, 1, 20})
        for (const Mat& image : {screen, withAlpha}) {
            Placements found;
            finderFor({{-range, range}})->search(image, logo, found);
            ASSERT_EQ(found.size(), 1U) << range;
            EXPECT_LT(cv::norm(found[0].center - Point2f(93.5F, 79.5F)), 0.5);
            EXPECT_GT(found[0].score, 0.97);
        }
}

/// An L that touches all four sides of its template.
Mat tightIcon(const Scalar& colour) {
    Mat icon(20, 20, CV_8UC4, colour + Scalar(0, 0, 0, 255));
    icon(Rect(6, 0, 14, 14)) = Scalar();
    return icon;
}

TEST(ColourSearch, AnIconKeepsItsHueOnAnyGroundAndMayFillItsTemplate) {
    const Scalar red(0, 0, 255);
    Mat blotted = tightIcon(red);
    blotted.at<Vec4b>(17, 3)[2] -= 5;
    for (const Scalar& ground : {Scalar::all(255), Scalar::all(76), Scalar(0, 130, 0)}) {
        Mat screen(50, 170, CV_8UC3, ground);
        int left = -30;
        for (const Scalar& colour : {Scalar(0, 255, 0), red, Scalar(0, 190, 255), Scalar::all(200)})
            show(tightIcon(colour), {left += 40, 15}, screen);
        for (const Mat& icon : {tightIcon(red), blotted}) {
            Placements found;
            gpufeat::TemplateSearch::create()->search(screen, icon, found);
            ASSERT_EQ(found.size(), 1U) << ground;
            EXPECT_LT(cv::norm(found[0].center - Point2f(59.5F, 24.5F)), 0.2);
        }
    }
}

TEST(ColourSearch, AlphaIsTheMaskOfEveryMethod) {
    Mat icon = tightIcon({200, 50, 0});
    icon.rowRange(17, 20) = Scalar(0, 200, 200, 255);
    Mat screen(50, 60, CV_8UC3, Scalar::all(255));
    show(icon, {20, 10}, screen);
    cvtColor(screen, screen, COLOR_BGR2BGRA);
    for (const int method : {TM_CCOEFF_NORMED, TM_CCORR_NORMED, TM_SQDIFF_NORMED}) {
        const auto finder = gpufeat::TemplateSearch::create(1, 0.99);
        finder->setMethod(method);
        Placements found;
        finder->search(screen, icon, found);
        ASSERT_EQ(found.size(), 1U) << method;
        EXPECT_LT(cv::norm(found[0].center - Point2f(29.5F, 19.5F)), 0.5);
    }
}

TEST(BorderSearch, APartThatSticksOutIsFoundAtItsBestPoseInside) {
    const Mat board = sampleImage("left01.jpg", IMREAD_GRAYSCALE);
    const Mat part = board(Rect(158, 372, 57, 64));
    for (const int cut : {1, 2}) {
        const Rect region(158 + cut, 352, 97, 104);
        Mat scores;
        cv::matchTemplate(board(region), part, scores, TM_CCOEFF_NORMED);
        Placements found;
        gpufeat::TemplateSearch::create(1, 0.75)->searchModels(board, {gpufeat::TemplateModel::create(part)},
                                                               found, region);
        ASSERT_EQ(found.size(), 1U);
        EXPECT_GT(found[0].score, cv::norm(max(scores, 0), NORM_INF) - 0.005);
    }
}

TEST(ColourSearch, AnIconOfOneColourIsFoundByItsOutline) {
    RNG rng(1);
    Mat alpha;
    renderedPart("bracket", 24, rng).templ.convertTo(alpha, CV_8U, 255.0 / 140, -55 * 255.0 / 140);
    const Mat grey(alpha.size(), CV_8U, 120);
    Mat icon;
    merge(Mats{grey, grey, grey, alpha}, icon);
    Mat screen(80, 200, CV_8UC3, Scalar::all(250));
    screen.colRange(100, 200) = Scalar::all(30);
    show(icon, {20, 30}, screen);
    show(icon, {150, 10}, screen);
    Mat flat;
    cvtColor(icon, flat, COLOR_BGRA2BGR);
    for (const auto& [templ, mask] : {std::pair(icon, Mat()), std::pair(flat, Mat(alpha > 127))}) {
        Placements found;
        gpufeat::TemplateSearch::create()->search(screen, templ, found, mask);
        ASSERT_EQ(found.size(), 2U);
        for (const TemplateMatch& match : found)
            EXPECT_LT(cv::norm(match.center -
                               (match.center.x < 100 ? Point2f(33.5F, 43.5F) : Point2f(163.5F, 23.5F))),
                      0.3);
    }
}

} // namespace
} // namespace opencv_test
