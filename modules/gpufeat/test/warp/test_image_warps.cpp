#include "support/operation_checks.hpp"
#include "support/overrides.hpp"
#include "warp/image_warp_trials.hpp"

namespace opencv_test {
namespace {

/// OpenCV's own warps end at 32,767 pixels.
Size withinStocksLimits(Size size) { return {std::min(size.width, 30000), std::min(size.height, 30000)}; }

Mat drawImage(Size size, RNG& rng, bool takesDoubles = true) {
    const int type = size.area() > 1 << 24
                         ? CV_8UC1
                         : oneOf(rng, {CV_8UC1, CV_8UC3, CV_8UC4, CV_8UC2, CV_16UC1, CV_16SC3, CV_32FC1,
                                       takesDoubles ? CV_64FC2 : CV_32FC3});
    Mat image(size, type);
    rng.fill(image, RNG::UNIFORM, 0, 256);
    return image;
}

ImageWarp drawWarp(RNG& rng) {
    return {
        oneOf(rng, {INTER_LINEAR, INTER_LINEAR, INTER_LINEAR, INTER_NEAREST, INTER_CUBIC, INTER_LANCZOS4}),
        oneOf(rng, {BORDER_CONSTANT, BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP,
                    BORDER_REFLECT_101}),
        oneOf(rng, {Scalar(), Scalar(200, 17.5, 300, -4)})};
}

Trial drawTransform(Size size, RNG& rng) {
    size = withinStocksLimits(size);
    ImageWarp warp = drawWarp(rng);
    warp.flags |= oneOf(rng, {0, int{WARP_INVERSE_MAP}});
    const bool isLong = std::max(size.width, size.height) > 2000;
    const double degrees = isLong ? 0.1 : oneOf(rng, {0.0, 90.0, rng.uniform(-180.0, 180.0)});
    Mat1d matrix = getRotationMatrix2D(Point2f(Size2f(size)) / 2, degrees,
                                       isLong ? 1 : oneOf(rng, {0.5, 1.0, 1.1, 2.0}));
    matrix(0, 2) += oneOf(rng, {0.0, 0.5, 1.0 / 64, 0.3});
    if (rng.uniform(0, 2) == 0) {
        const double tilt = oneOf(rng, {0.0, isLong ? 0.01 : 0.2}) / std::max(size.width, size.height);
        matrix.push_back(Mat1d({1, 3}, {tilt, -tilt / 3, 1}));
    }
    return warp.transformTrial(drawImage(size, rng), oneOf(rng, {Mat(matrix), Mat(Mat1f(matrix))}),
                               oneOf(rng, {Size(), size + Size(7, 3)}));
}

Trial drawRemap(Size size, RNG& rng) {
    size = withinStocksLimits(size);
    const ImageWarp warp = drawWarp(rng);
    Mats maps = lensMaps(size, 0.04F);
    if (const int type = oneOf(rng, {CV_32FC1, CV_32FC2, CV_16SC2}); type != CV_32FC1) {
        const Mats planar = std::exchange(maps, Mats(2));
        convertMaps(planar[0], planar[1], maps[0], maps[1], type, warp.flags == INTER_NEAREST);
    }
    return warp.remapTrial(drawImage(size, rng), maps[0], maps[1]);
}

Trial drawResize(Size size, RNG& rng) {
    const Mat image = drawImage(size, rng, false);
    const int interpolation =
        oneOf(rng, {INTER_NEAREST, INTER_LINEAR, INTER_LINEAR_EXACT, INTER_AREA, INTER_AREA});
    const double factor =
        std::min(size.width, size.height) < 5 ? 1.7 : oneOf(rng, {0.5, 0.25, 0.31, 0.8, 1.0, 1.3});
    const Size wanted = oneOf(rng, {Size(), Size(size.width / 2 + 1, size.height * 2 / 3 + 1)});
    const auto callOf = [=](auto function) {
        return [=](const Inputs& in, const Outputs& out) {
            function(in[0], out[0], wanted, factor, factor, interpolation);
        };
    };
    // In floats, OpenCV's positions lose digits as images grow.
    const double ofFloats = interpolation == INTER_AREA ? 0.3 : 0.01;
    const bool isExact = interpolation == INTER_NEAREST ||
                         (interpolation == INTER_LINEAR_EXACT && image.depth() == CV_8U && factor != 0.5);
    return trialBeside(format("interpolation %d, factor %g, width %d", interpolation, factor, wanted.width),
                       {image}, callOf(gpufeat::resize), callOf(cv::resize),
                       isExact                   ? 0
                       : image.depth() == CV_32F ? ofFloats
                                                 : 1);
}

GPUFEAT_TEST_OPERATION(Transform, drawTransform)
GPUFEAT_TEST_OPERATION(Remap, drawRemap)
GPUFEAT_TEST_OPERATION(Resize, drawResize)

TEST(Transform, FollowsStockNearAHorizonAndOnALargeImage) {
    const Mat image = noiseImage({1900, 300}, 1, CV_8UC3);
    const Mat horizon(Matx33d(1.1, 0.2, -30, 0.1, 0.9, 5, -0.0011, 0.0004, 1));
    for (const int border : {BORDER_CONSTANT, BORDER_REPLICATE})
        EXPECT_EQ(
            faultOf(ImageWarp{INTER_LINEAR | WARP_INVERSE_MAP, border}.transformTrial(image, horizon, {})),
            "");
    EXPECT_EQ(faultOf(ImageWarp().transformTrial(image, Mat::zeros(2, 3, CV_64F), {})), "");
}

TEST(TransformLarge, IsRightInEachKernelForOneType) {
    const Mat turn(Matx33d(0.9, 0.2, -9, -0.15, 1.1, 12, 4e-4, -3e-4, 1));
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC1, CV_32FC3})
        for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
            const Mat image = noiseImage({151, 103}, 1, type);
            const Mats maps = lensMaps(image.size(), 0.2F);
            const ImageWarp warp{interpolation, BORDER_CONSTANT, Scalar(200, 17, 3, 90)};
            const auto resizeWith = [=](auto resize) -> ArrayCall {
                return [=](const Inputs& in, const Outputs& out) {
                    resize(in[0], out[0], {97, 131}, 0, 0, interpolation);
                };
            };
            for (const Trial& trial :
                 {warp.remapTrial(image, maps[0], maps[1]),
                  warp.transformTrial(image, turn.rowRange(0, 2), {}), warp.transformTrial(image, turn, {}),
                  trialBeside("resized", {image}, resizeWith(gpufeat::resize), resizeWith(cv::resize),
                              warp.toleranceFor(image))})
                EXPECT_EQ(faultOf(trial), "") << trial.description;
        }
}

TEST(Transform, ATransparentBorderKeepsTheTarget) {
    const Mat image = noiseImage({40, 30});
    Mat target(30, 40, CV_8U, Scalar(7));
    gpufeat::warpAffine(image, target, Matx23d(1, 0, 10, 0, 1, 0), {}, INTER_LINEAR, BORDER_TRANSPARENT);
    EXPECT_EQ(countNonZero(target.colRange(0, 10) != 7), 0);
    EXPECT_EQ(mismatch(target.colRange(10, 40), image.colRange(0, 30)), "");
}

TEST(Remap, AFillOfNanStaysOutside) {
    Mat moved;
    gpufeat::warpAffine(Mat1f(20, 20, 3.F), moved, Matx23d(1, 0, 4.5, 0, 1, 0), {}, INTER_LINEAR,
                        BORDER_CONSTANT, Scalar(NAN));
    EXPECT_EQ(countNonZero(moved == 3), 15 * 20);
}

TEST(Remap, RelativeMapsHoldOffsets) {
    constexpr int relative = 32;
    const Mat image = noiseImage({70, 40});
    Mat found;
    gpufeat::remap(image, found, Mat2f(image.size(), Vec2f(2.25F, -1.5F)), noArray(),
                   INTER_LINEAR | relative);
    Mat expected;
    cv::warpAffine(image, expected, Matx23d(1, 0, 2.25, 0, 1, -1.5), {}, INTER_LINEAR | WARP_INVERSE_MAP);
    EXPECT_EQ(mismatch(found, expected, 1), "");
}

TEST(Transform, RoundsPositionsOnlyForOpenCv4) {
    Mat1f ramp(20, 20);
    for (int x = 0; x < ramp.cols; ++x)
        ramp.col(x) = static_cast<float>(x);
    for (const bool asOther : {false, true}) {
        const WarpsAsOtherRelease release(asOther);
        Mat1f moved;
        gpufeat::warpAffine(ramp, moved, Matx23d(1, 0, -0.01, 0, 1, 0), {});
        EXPECT_NEAR(moved(5, 5), (CV_VERSION_MAJOR >= 5) != asOther ? 5.01 : 5, 1e-5);
        gpufeat::warpAffine(ramp, moved, Matx23d(1, 0, -0.5, 0, 1, 0), {}, INTER_CUBIC);
        EXPECT_NEAR(moved(5, 5), 5.5, 1e-5);
    }
}

TEST(Transform, NamesWhatItRefuses) {
    const Mat image = noiseImage({9, 9});
    Mat out;
    EXPECT_TRUE(refuses([&] { gpufeat::warpAffine(image, out, Matx33d::eye(), {}); }, {"M has 3 rows"}));
    EXPECT_TRUE(refuses(
        [&] { gpufeat::warpPerspective(image, out, Matx33d::all(NAN), {}, WARP_INVERSE_MAP); }, {"NaN"}));
    EXPECT_TRUE(refuses([&] { gpufeat::warpAffine(image, out, Matx23d::eye(), {1 << 20, 1}); }, {"dsize"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::remap(image, out, Mat1f(3, 3), noArray(), INTER_LINEAR); }, {"map2 empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::resize(image, out, {}, 0.01, 1); }, {"0x9"}));
    EXPECT_TRUE(refuses([&] { gpufeat::resize(image, out, {4, 4}, 0, 0, INTER_CUBIC); }, {"INTER_AREA"}));
}

TEST(Remap, TakesTheNearestPixelOfAFixedPointPair) {
    const Mat1b ramp({1, 7}, {0, 1, 2, 3, 4, 5, 6});
    Mat found;
    gpufeat::remap(ramp, found, Mat2s(1, 4, Vec2s(4, 0)), Mat1w({1, 4}, {0, 15, 16, 31}), INTER_NEAREST);
    EXPECT_EQ(mismatch(found, Mat1b({1, 4}, {4, 4, 5, 5})), "");
}

} // namespace
} // namespace opencv_test
