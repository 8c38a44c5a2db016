#include "support/operation_checks.hpp"
#include "tracking/tracking_trials.hpp"

#ifdef HAVE_OPENCV_VIDEO
namespace opencv_test {
namespace {

Mat smoothNoise(Size size, int channels, RNG& rng) {
    Mat coarse(size / 3 + Size(2, 2), CV_8UC(channels));
    rng.fill(coarse, RNG::UNIFORM, 0, 256);
    Mat image;
    cv::resize(coarse, image, size, 0, 0, INTER_CUBIC);
    image(Rect(0, 0, size.width / 4, size.height / 2)).setTo(90);
    return image;
}

Trial drawFlow(Size size, RNG& rng) {
    const Mat first = smoothNoise(size, size.area() > 1 << 24 ? 1 : oneOf(rng, {1, 1, 1, 2, 3, 4}), rng);
    Mat second = first.clone();
    if (std::min(size.width, size.height) > 2) {
        const Rect kept({}, size - Size(2, 1));
        addWeighted(first(kept), 0.7, first(kept + Point(2, 1)), 0.3, 1, second(kept));
    }
    FlowOptions options;
    options.window = oneOf(rng, {Size(21, 21), Size(15, 15), Size(31, 31),
                                 Size(rng.uniform(3, 34), rng.uniform(3, 34)), Size(45, 51)});
    options.maxLevel = rng.uniform(0, 5);
    options.criteria = {rng.uniform(0, 4), oneOf(rng, {0, 3, 30}), oneOf(rng, {0.0, 0.01, 0.3})};
    options.flags = oneOf(rng, {0, 0, int{OPTFLOW_LK_GET_MIN_EIGENVALS}});
    options.minEigenvalue = oneOf(rng, {1e-4, 1e-4, 0.0, 0.1});
    Mat points(rng.uniform(2, 12), 1, CV_32FC2);
    const double beyond = oneOf(rng, {0.0, 1.0 * options.window.width});
    rng.fill(points, RNG::UNIFORM, Scalar::all(-beyond), Scalar(size.width + beyond, size.height + beyond));
    Mats inputs{first, second, oneOf(rng, {points, points.reshape(1), points.reshape(2, 1)})};
    if (rng.uniform(0, 3) == 0)
        inputs.emplace_back(inputs[2] + Scalar(1.5, -0.25));
    return flowTrial(inputs, options, rng.uniform(0, 4) > 0);
}

GPUFEAT_TEST_OPERATION(OpticalFlow, drawFlow)

Mats photographPair(int flags = IMREAD_GRAYSCALE) {
    return {sampleImage("rubberwhale1.png", flags), sampleImage("rubberwhale2.png", flags),
            cornersOf(sampleImage("rubberwhale1.png"), 300)};
}

Mats flowOf(InputArray first, InputArray second, const Mat& points) {
    Mats found(3);
    gpufeat::calcOpticalFlowPyrLK(first, second, points, found[0], found[1], found[2]);
    return found;
}

TEST(OpticalFlow, EqualsStockOnPhotographs) {
    EXPECT_EQ(faultOf(flowTrial(photographPair(), {})), "");
    EXPECT_EQ(faultOf(flowTrial(photographPair(IMREAD_COLOR), {})), "");
    // Most points are lost between these, after many steps.
    const Mat left = sampleImage("aloeL.jpg");
    EXPECT_EQ(faultOf(flowTrial({left, sampleImage("aloeR.jpg"), cornersOf(left, 200)}, {{31, 31}, 2})), "");
}

TEST(OpticalFlow, SenselessPointsAreLost) {
    Mats inputs = photographPair();
    inputs[2] =
        Mat(std::vector<Point2f>{{NAN, 5}, {5, INFINITY}, {-3e38F, 3e38F}, {-40, 100}, {200, 100}}, true);
    EXPECT_EQ(faultOf(flowTrial(inputs, {})), "");
    EXPECT_EQ(countNonZero(flowOf(inputs[0], inputs[1], inputs[2])[1]), 1);
}

TEST(OpticalFlow, TakesVectorsAndNoPoints) {
    const Mats inputs = photographPair();
    const Mats expected = flowOf(inputs[0], inputs[1], inputs[2]);
    std::vector<Point2f> found;
    std::vector<uchar> status;
    std::vector<float> errors;
    gpufeat::calcOpticalFlowPyrLK(inputs[0], inputs[1], std::vector<Point2f>(inputs[2]), found, status,
                                  errors);
    EXPECT_EQ(faultInFlow({Mat(found), Mat(status), Mat(errors)}, expected), "");
    gpufeat::calcOpticalFlowPyrLK(inputs[0], inputs[1], std::vector<Point2f>(), found, status, errors);
    EXPECT_TRUE(found.empty() && status.empty() && errors.empty());
}

TEST(OpticalFlow, GuessesAreReplacedInAnyContainer) {
    const Mats inputs = photographPair();
    Mats expected{inputs[2] + Scalar(2, 1), {}};
    const Mat guesses = expected[0].clone();
    const FlowOptions o;
    cv::calcOpticalFlowPyrLK(inputs[0], inputs[1], inputs[2], expected[0], expected[1], noArray(), o.window,
                             1, o.criteria, OPTFLOW_USE_INITIAL_FLOW);
    forEachContainer([&](auto kind) {
        auto found = copyAs(kind, guesses);
        gpufeat::calcOpticalFlowPyrLK(copyAs(kind, inputs[0]), inputs[1], inputs[2], found, kind, noArray(),
                                      o.window, 1, o.criteria, gpufeat::OPTFLOW_USE_INITIAL_FLOW);
        EXPECT_EQ(faultInFlow({copyToMat(found), copyToMat(kind)}, expected), "");
    });
}

TEST(OpticalFlow, PyramidsOfEveryKindGiveTheSame) {
    const Mats inputs = photographPair();
    const Mats expected = flowOf(inputs[0], inputs[1], inputs[2]);
    Mats stock;
    Mats own;
    const Size window(21, 21);
    EXPECT_EQ(gpufeat::buildOpticalFlowPyramid(inputs[0], own, window, 9),
              cv::buildOpticalFlowPyramid(inputs[0], stock, window, 9));
    ASSERT_EQ(own.size(), stock.size());
    for (size_t i = 0; i < own.size(); ++i)
        EXPECT_EQ(mismatch(own[i], stock[i]), "") << i;
    Mats found(3);
    cv::calcOpticalFlowPyrLK(own, inputs[1], inputs[2], found[0], found[1], found[2]);
    EXPECT_EQ(faultInFlow(expected, found), "");
    EXPECT_EQ(faultInFlow(flowOf(stock, inputs[1], inputs[2]), expected), "");
    forEachContainer([&](auto kind) {
        std::vector<decltype(kind)> levels;
        gpufeat::buildOpticalFlowPyramid(copyAs(kind, inputs[1]), levels, window, 3, false);
        EXPECT_EQ(faultInFlow(flowOf(inputs[0], levels, inputs[2]), expected), "");
        EXPECT_EQ(faultInFlow(flowOf(own, levels, inputs[2]), expected), "");
    });

    gpufeat::FlowPyramid first;
    gpufeat::FlowPyramid second;
    const auto follow = [&](Size used) {
        gpufeat::calcOpticalFlowPyrLK(first, second, inputs[2], found[0], found[1], found[2], used);
    };
    EXPECT_TRUE(refuses([&] { follow(window); }, {"buildOpticalFlowPyramid"}));
    gpufeat::buildOpticalFlowPyramid(inputs[1], first, window, 3);
    EXPECT_EQ(gpufeat::buildOpticalFlowPyramid(inputs[0], first, window, 3), 3);
    gpufeat::buildOpticalFlowPyramid(inputs[1], second, {31, 25}, 4);
    EXPECT_TRUE(refuses([&] { follow({23, 23}); }, {"23x23", "21x21"}));
    follow(window);
    EXPECT_EQ(faultInFlow(found, expected), "");
}

TEST(OpticalFlow, NamesWhatItRefuses) {
    const Mats in = photographPair();
    Mats out(2);
    EXPECT_TRUE(refuses([&] { flowOf(in[0], in[1].rowRange(0, 100), in[2]); }, {"584x388", "584x100"}));
    EXPECT_TRUE(refuses([&] { flowOf(Mat1w(in[0]), in[1], in[2]); }, {"prevImg", "CV_8U"}));
    EXPECT_TRUE(refuses([&] { flowOf(in[0], in[1], Mat1f(4, 3)); }, {"prevPts"}));
    EXPECT_TRUE(refuses([&] { flowOf(Mats{in[0], in[0]}, in[1], in[2]); }, {"prevImg[1]"}));
    EXPECT_TRUE(refuses(
        [&] {
            gpufeat::calcOpticalFlowPyrLK(in[0], in[1], in[2], out[0], out[1], noArray(), {2, 9});
        },
        {"winSize"}));
    EXPECT_TRUE(refuses(
        [&] {
            gpufeat::calcOpticalFlowPyrLK(in[0], in[1], in[2], out[0], out[1], noArray(), {9, 9}, 3, {}, 4);
        },
        {"OPTFLOW_USE_INITIAL_FLOW"}));
}

TEST(CornerSubPix, AgreesWithStock) {
    const TermCriteria usual(TermCriteria::COUNT + TermCriteria::EPS, 40, 0.001);
    const auto check = [](const Mat& image, const Mat& corners, Size window, Size zone,
                          TermCriteria criteria) {
        Mat expected = corners.clone();
        cv::cornerSubPix(image, expected, window, zone, criteria);
        ASSERT_LT(shareAgreeing(corners, expected), 0.5);
        forEachContainer([&](auto kind) {
            auto refined = copyAs(kind, corners);
            gpufeat::cornerSubPix(copyAs(kind, image), refined, window, zone, criteria);
            EXPECT_GE(shareAgreeing(copyToMat(refined), expected), 0.99) << window;
        });
    };
    for (const char* name : {"building.jpg", "left01.jpg", "graf1.png"}) {
        SCOPED_TRACE(name);
        const Mat image = sampleImage(name);
        check(image, cornersOf(image, 400), {5, 5}, {-1, -1}, usual);
    }
    const Mat view = sampleImage("building.jpg")(Rect(31, 17, 201, 150));
    const Mat corners = cornersOf(view.clone(), 300);
    check(view, corners, {11, 7}, {2, 1}, {TermCriteria::COUNT, 4, 0});
    check(Mat1f(view) / 255, corners, {3, 3}, {3, 0}, {TermCriteria::EPS, 0, 0.01});
}

TEST(CornerSubPix, TakesVectorsAndRefusesPointsOutside) {
    const Mat image = sampleImage("left01.jpg");
    const TermCriteria criteria(TermCriteria::COUNT, 10, 0);
    const auto refine = [&](InputArray in, InputOutputArray points) {
        gpufeat::cornerSubPix(in, points, {5, 5}, {-1, -1}, criteria);
    };
    Mat expected = cornersOf(image, 20);
    std::vector<Point2f> corners = expected;
    refine(image, expected);
    refine(image, corners);
    EXPECT_EQ(mismatch(Mat(corners), expected), "");
    corners = {{50, 50}};
    refine(Mat1b(100, 100, 7), corners);
    EXPECT_EQ(corners[0], Point2f(50, 50));
    corners.emplace_back(NAN, 3);
    EXPECT_TRUE(refuses([&] { refine(image, corners); }, {"corner 1", "inside"}));
    UMat onDevice = copyAs(UMat(), Mat(corners));
    refine(image, onDevice);
    EXPECT_TRUE(std::isnan(copyToMat(onDevice).at<Point2f>(1).x));
    EXPECT_TRUE(refuses([&] { refine(Mat3b(99, 99), expected); }, {"CV_8UC3", "grey"}));
    EXPECT_TRUE(refuses([&] { refine(Mat1b(14, 99), expected); }, {"15x15"}));
    corners.clear();
    refine(image, corners);
    EXPECT_TRUE(corners.empty());
}

} // namespace
} // namespace opencv_test
#endif
